#pragma once

#include <span>
#include <vector>

#include "codegen/definitions.hpp"

namespace textune {

/// Ends each definition's name in a hash of its code and of all the code that it uses. Two kernels'
/// definitions then share a name exactly where they mean the same, so a program compiles them only
/// once. A name that is a key of `given` gets the new name from there instead.
std::vector<Definition> named_by_content(std::span<const Definition> definitions, Renaming given);

}  // namespace textune
