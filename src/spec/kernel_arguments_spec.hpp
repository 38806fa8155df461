#pragma once

#include "model/user_kernel.hpp"
#include "spec/field.hpp"

namespace textune {

/// Reads `kernel.arguments`. Throws InputError.
std::vector<KernelArgument> read_arguments(const Field& field);

/// Reads a number, or an expression over the launch's sizes, and keeps it as text.
std::string read_launch_expression(const Field& field);

}  // namespace textune
