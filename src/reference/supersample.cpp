#include "reference/supersample.hpp"

#include <algorithm>
#include <cmath>

#include "reference/fetch_site.hpp"
#include "reference/sampler.hpp"

namespace textune {
namespace {

/// The grid has two samples a texel along each gradient, but no more than 128 along either.
std::array<int, 2> supersample_grid(const Image& image, const Sampler& sampler,
                                    const Coordinate& coordinate) {
  const FetchSite site = locate_fetch(image, sampler, coordinate);
  const auto along = [](const Triple& step) {
    return static_cast<int>(
        std::clamp(std::ceil(2 * std::sqrt(dot_product(step, step))), 2., 128.));
  };
  return {along(site.dx), along(site.dy)};
}

Texel footprint_mean(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate) {
  const auto [columns, rows] = supersample_grid(*image.image, sampler, coordinate);
  Texel mean{};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      Coordinate point{.at = coordinate.at, .layer = coordinate.layer};
      for (int axis = 0; axis < 3; ++axis) {
        point.at[axis] += ((column + 0.5) / columns - 0.5) * coordinate.dx[axis] +
                          ((row + 0.5) / rows - 0.5) * coordinate.dy[axis];
      }
      const Texel value = sample_ideal(image, sampler, point);
      for (int c = 0; c < image.image->format.channels; ++c) mean[c] += value[c] / (columns * rows);
    }
  }
  return mean;
}

}  // namespace

std::vector<FootprintMean> footprint_means(const ImageView& image, const Sampler& sampler,
                                           std::span<const Coordinate> coordinates) {
  constexpr std::int64_t sample_budget = 1 << 19;
  std::vector<std::size_t> with_gradients;
  std::int64_t samples = 0;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (coordinates[i].level_from != LevelFrom::gradients) continue;
    with_gradients.push_back(i);
    const auto grid = supersample_grid(*image.image, sampler, coordinates[i]);
    samples += std::int64_t{grid[0]} * grid[1];
  }
  std::vector<FootprintMean> means;
  for (std::size_t n = 0; n < with_gradients.size(); n += ceil_div(samples, sample_budget)) {
    const std::size_t index = with_gradients[n];
    means.push_back({index, footprint_mean(image, sampler, coordinates[index])});
  }
  return means;
}

}  // namespace textune
