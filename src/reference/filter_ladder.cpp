#include "reference/filter_ladder.hpp"

namespace textune {

AxisWeights axis_weights(Filter filter, double position) {
  if (filter == Filter::point) return {.first = static_cast<std::int64_t>(std::floor(position))};
  const double below = std::floor(position - 0.5);
  const auto index = static_cast<std::int64_t>(below);
  const double t = position - 0.5 - below;
  const double u = 1 - t;
  if (filter == Filter::linear) return {index, 2, {u, t}};
  if (filter == Filter::cubic) {
    return {index - 1,
            4,
            {u * u * u / 6, (4 + t * t * (3 * t - 6)) / 6, (4 + u * u * (3 * u - 6)) / 6,
             t * t * t / 6}};
  }
  return {
      index - 1,
      4,
      {-t * u * u / 2, 1 + t * t * (3 * t - 5) / 2, 1 + u * u * (3 * u - 5) / 2, -u * t * t / 2}};
}

std::array<Filter, 3> filters_in_use(const Image& image, const Sampler& sampler) {
  std::array<Filter, 3> filters = sampler.filter;
  for (int axis = dimensions(image.type); axis < 3; ++axis) filters[axis] = Filter::point;
  return filters;
}

}  // namespace textune
