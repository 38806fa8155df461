#pragma once

#include <memory>
#include <vector>

#include "spec/field.hpp"
#include "spec/spec.hpp"

namespace textune {

/// Sets each override's key in every choice of a normalised spec. The keys of an input go to the
/// first one. Returns the origins of the new values.
std::vector<std::shared_ptr<Origin>> apply_overrides(Field& spec,
                                                     const std::vector<Override>& overrides);

}  // namespace textune
