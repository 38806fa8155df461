#pragma once

#include <span>
#include <vector>

#include "model/problem_data.hpp"
#include "model/sampler.hpp"

// Fetches that go where the data is hardest to filter, which a random sample would miss.
namespace textune {

struct SteepSearch {
  /// Example fetches of the kernel. Each new fetch copies the level of detail or gradients of one.
  std::span<const Coordinate> models;
  /// Whether the kernel may fetch anywhere between texels. If not, it fetches only where the models
  /// do, and a model whose weights are exact in 8 bits keeps those weights when it is moved.
  bool anywhere = true;
  /// Whether the data is random and much the same all over, so that searching a part is enough.
  bool uniform = false;
};

/// Returns fetches across the largest steps between texels, counting the border and the seams, and
/// at the largest values. They lie where the rounding of 8-bit weights does the most harm.
std::vector<Coordinate> steepest_fetches(const HostImage& image, const Sampler& sampler,
                                         const SteepSearch& search);

/// Returns fetches close to `centres`, which cross the same steps but round their weights
/// differently. `anywhere` is as in a `SteepSearch`.
std::vector<Coordinate> fetches_around(const Image& image, const Sampler& sampler,
                                       std::span<const Coordinate> centres, bool anywhere);

/// Returns fetches that give a weight of exactly 0 to a hole: a NaN or infinite texel or border.
std::vector<Coordinate> fetches_beside_holes(const HostImage& image, const Sampler& sampler,
                                             LevelFrom level_from);

}  // namespace textune
