#pragma once

#include <string>

#include "model/user_kernel.hpp"
#include "spec/field.hpp"

namespace textune {

/// The spec's `kernel` object. `check_kernel` judges what depends on the rest of the problem.
UserKernel read_kernel(const Field& kernel);

/// One line of JSON that `read_kernel` turns back into an equal value.
std::string to_json_text(const UserKernel& kernel);

}  // namespace textune
