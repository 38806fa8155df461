#include "reference/misplacements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/fetch_site.hpp"
#include "reference/float32.hpp"

namespace textune {
namespace {

std::vector<Misplacement> texel_shifts(int axes) {
  std::vector<Triple> shifts{Triple{}};
  for (int axis = 0; axis < axes; ++axis) {
    const std::vector<Triple> fewer_axes = shifts;
    for (const double step : {-0.5, 0.5, -1.0, 1.0}) {
      for (Triple shift : fewer_axes) {
        shift[axis] = step;
        shifts.push_back(shift);
      }
    }
  }
  shifts.erase(shifts.begin());
  std::ranges::stable_sort(shifts, {}, [](const Triple& s) { return dot_product(s, s); });
  std::vector<Misplacement> slips;
  slips.reserve(shifts.size());
  for (const Triple& shift : shifts) {
    slips.push_back({.shift = shift,
                     .description = fmt::format(
                         "this is a shift by ({}) texels, not lost precision: check where texel "
                         "centres lie (sampler.centre)",
                         fmt::join(shift.begin(), shift.begin() + axes, ", "))});
  }
  return slips;
}

/// Texel i's centre is taken to be at i / (size - 1) of the image, not at (i + 0.5) / size.
Misplacement nodes_on_the_edges(const Image& image) {
  Misplacement slip{.description =
                        "this is a shift by i/(size - 1) - 0.5 texels, not lost precision: texel i "
                        "is centred at (i + 0.5)/size, not at i/(size - 1)"};
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    const auto size = static_cast<double>(image.extent[axis]);
    if (size == 1) continue;
    slip.scale[axis] = size / (size - 1);
    slip.shift[axis] = -0.5 * slip.scale[axis];
  }
  return slip;
}

}  // namespace

std::vector<Misplacement> likely_misplacements(const Image& image) {
  if (is_cube(image.type)) return {};
  std::vector<Misplacement> slips = texel_shifts(dimensions(image.type));
  slips.push_back(nodes_on_the_edges(image));
  return slips;
}

void misplace(const Misplacement& slip, const Image& image, const Sampler& sampler, Tap& tap) {
  const FetchSite site = locate_fetch(image, sampler, tap.coordinate);
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    const double unit = sampler.normalized ? static_cast<double>(image.extent[axis]) : 1;
    double& at = tap.coordinate.at[axis];
    at += (site.at[axis] * (slip.scale[axis] - 1) + slip.shift[axis]) / unit;
    tap.slack[axis] += 4 * float_roundoff * std::abs(at);
  }
}

}  // namespace textune
