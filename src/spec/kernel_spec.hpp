#pragma once

#include <string>

#include "model/user_kernel.hpp"
#include "spec/field.hpp"

namespace textune {

/// Reads the spec's `kernel` object. What depends on the rest of the problem is left to
/// `check_kernel`.
UserKernel read_kernel(const Field& kernel);

/// One line of JSON that `read_kernel` turns back into an equal value.
std::string to_json_text(const UserKernel& kernel);

/// Reads one value of a tunable parameter: a number, a boolean or a word.
ParameterValue read_parameter_value(const Field& field);

}  // namespace textune
