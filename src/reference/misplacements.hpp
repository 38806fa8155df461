#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/cube_faces.hpp"
#include "reference/pattern_model.hpp"

namespace textune {

/// A mistake in coordinates: a fetch meant for texel position p reads p * scale + shift.
struct Misplacement {
  Triple scale{1, 1, 1};
  Triple shift{};
  std::string description;
};

/// The mistakes that people often make, simplest first: shifts by half or whole texels, and taking
/// texel i to be centred at i / (size - 1).
std::vector<Misplacement> likely_misplacements(const Image& image);

void misplace(const Misplacement& slip, const Image& image, const Sampler& sampler, Tap& tap);

/// Returns a message if the coordinates seem meant for texel centres, but all miss them by one of
/// the usual mistakes.
std::optional<std::string> missed_centres(const Image& image, const Sampler& sampler,
                                          std::span<const Coordinate> coordinates);

}  // namespace textune
