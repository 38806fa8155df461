#pragma once

#include <span>
#include <string>

#include "codegen/definitions.hpp"

namespace textune {

/// The definitions as C++ that a person would write: in a namespace, with constants in place of
/// numeric macros, and no other macro left behind. It needs SCOPED(n, name) to be plain `name`.
std::string in_namespace(std::span<const Definition> definitions, const std::string& scope);

/// Kernels take their namespace's name too, since profilers show a kernel by its last name alone.
std::string kernel_name_in(const std::string& scope, const std::string& entry);

}  // namespace textune
