#pragma once

#include <span>
#include <vector>

#include "model/problem_data.hpp"
#include "model/sampler.hpp"

// Fetches that go where the data is hardest to filter, which a random sample would miss.
namespace textune {

struct SteepSearch {
  /// Each fetch takes its level of detail or gradients from one of these.
  std::span<const Coordinate> models;
  /// The kernel may fetch anywhere between texels. Otherwise it is known to fetch where the models
  /// do, so that a model whose weights are exact in 8 bits stands for such fetches alone.
  bool anywhere = true;
  /// The data is random and much the same all over, so that a part of it stands for the whole.
  bool uniform = false;
};

/// Fetches across the image's largest steps, the border and the seams among them, and at its
/// largest values. They lie where the rounding of 8-bit weights does the most harm.
std::vector<Coordinate> steepest_fetches(const HostImage& image, const Sampler& sampler,
                                         const SteepSearch& search);

/// Fetches near these, where the error's smooth part is about as large and the weights round anew.
/// `anywhere` is as in a `SteepSearch`.
std::vector<Coordinate> fetches_around(const Image& image, const Sampler& sampler,
                                       std::span<const Coordinate> centres, bool anywhere);

/// Fetches that give a weight of exactly 0 to a texel or a border that is NaN or infinite.
std::vector<Coordinate> fetches_beside_holes(const HostImage& image, const Sampler& sampler,
                                             LevelFrom level_from);

}  // namespace textune
