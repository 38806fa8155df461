#include "reference/misplacements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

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

/// Whether the positions along x are all whole multiples of `step`, and take several values.
bool on_grid(const Image& image, const Sampler& sampler, std::span<const Coordinate> coordinates,
             double start, double step) {
  const auto steps = [&](const Coordinate& coordinate) {
    return (locate_fetch(image, sampler, coordinate).at[0] - start) / step;
  };
  const auto whole = [&](const Coordinate& c) {
    return std::abs(steps(c) - std::round(steps(c))) < 1e-3;
  };
  const auto elsewhere = [&](const Coordinate& c) {
    return std::abs(steps(c) - steps(coordinates.front())) > 0.5;
  };
  return coordinates.size() >= 3 && std::ranges::all_of(coordinates, whole) &&
         std::ranges::any_of(coordinates, elsewhere);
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

std::optional<std::string> missed_centres(const Image& image, const Sampler& sampler,
                                          std::span<const Coordinate> coordinates) {
  const std::int64_t width = image.extent[0];
  if (is_cube(image.type) || width < 3 || sampler.filter[0] == Filter::point ||
      on_grid(image, sampler, coordinates, 0.5, 1)) {
    return std::nullopt;
  }
  if (sampler.centre == 0.5 && on_grid(image, sampler, coordinates, 0, 1)) {
    return "every x lies between two texels, a shift of half a texel from their centres; if "
           "texel i is meant to lie at i, set sampler.centre to 0";
  }
  const auto size = static_cast<double>(width);
  if (sampler.normalized &&
      on_grid(image, sampler, coordinates, 0.5 - sampler.centre, size / (size - 1))) {
    return fmt::format(
        "every x is i/{0}, a shift of i/{0} - {2} texels from the centre of texel i, not lost "
        "precision; to hit the centres use (i + {2})/{1}, that is (x * {0} + {2})/{1}",
        width - 1, width, sampler.centre);
  }
  return std::nullopt;
}

}  // namespace textune
