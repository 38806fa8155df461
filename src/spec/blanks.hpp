#pragma once

#include "spec/field.hpp"

namespace textune {

/// Throws InputError, which names them, if the spec still has blanks that `textune init` left.
void refuse_blanks(const Field& spec);

}  // namespace textune
