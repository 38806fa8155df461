#pragma once

#include <string>
#include <string_view>

namespace textune {

/// Settles each `#if` that depends only on macros which the text itself defines, and drops the
/// branches not taken. Other conditionals stay for the compiler.
std::string resolve_conditionals(std::string_view text);

}  // namespace textune
