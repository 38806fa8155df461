#pragma once

#include <memory>
#include <vector>

#include "spec/field.hpp"
#include "spec/spec.hpp"

namespace textune {

/// Sets each override's key in a spec that has been through `normalise_keys`, in every choice of
/// its sweeps. A key such as `image.format` goes to the first input. Returns the new values'
/// origins.
std::vector<std::shared_ptr<Origin>> apply_overrides(Field& spec,
                                                     const std::vector<Override>& overrides);

}  // namespace textune
