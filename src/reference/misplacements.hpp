#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/cube_faces.hpp"
#include "reference/pattern_model.hpp"

namespace textune {

/// A slip in a coordinate convention: a fetch meant for texel position p reads p * scale + shift.
struct Misplacement {
  Triple scale{1, 1, 1};
  Triple shift{};
  std::string description;
};

/// The slips that people make: half and whole texels, and nodes at i / (size - 1). Simplest first.
std::vector<Misplacement> likely_misplacements(const Image& image);

void misplace(const Misplacement& slip, const Image& image, const Sampler& sampler, Tap& tap);

/// Says so where coordinates seem meant for texel centres, but all miss them by such a slip.
std::optional<std::string> missed_centres(const Image& image, const Sampler& sampler,
                                          std::span<const Coordinate> coordinates);

}  // namespace textune
