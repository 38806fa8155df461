#include "reference/fetch_site.hpp"

#include <algorithm>
#include <cmath>

namespace textune {
namespace {

/// Keeps fourth powers finite, and lies far beyond the last level of any image.
constexpr double steepest_gradient = 1e50;

double tamed(double value, double limit) {
  return std::isnan(value) ? 0 : std::clamp(value, -limit, limit);
}

Triple tamed(const Triple& vector, double limit) {
  return {tamed(vector[0], limit), tamed(vector[1], limit), tamed(vector[2], limit)};
}

std::int64_t clamped_layer(const Image& image, int layer) {
  return has_layers(image.type) ? std::clamp<std::int64_t>(layer, 0, image.layers - 1) : 0;
}

/// Where the direction so many steps along each gradient meets the cube that spans -1 to 1.
Triple point_on_cube(const Coordinate& coordinate, int x_steps, int y_steps) {
  Triple point = coordinate.at;
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] += x_steps * coordinate.dx[axis] + y_steps * coordinate.dy[axis];
  }
  const double longest = max_abs_component(point);
  return tamed(Triple{point[0] / longest, point[1] / longest, point[2] / longest}, 1);
}

}  // namespace

double dot_product(const Triple& a, const Triple& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

double max_abs_component(const Triple& vector) {
  return std::max({std::abs(vector[0]), std::abs(vector[1]), std::abs(vector[2])});
}

FetchSite locate_on_face(const Image& image, const Coordinate& coordinate, int face) {
  const Triple at = in_face_axes(face, tamed(coordinate.at, 1e300));
  const Triple dx = in_face_axes(face, coordinate.dx);
  const Triple dy = in_face_axes(face, coordinate.dy);
  const double half_side = static_cast<double>(image.extent[0]) / 2;
  FetchSite site{.slice = face + 6 * clamped_layer(image, coordinate.layer)};
  for (int axis = 0; axis < 2; ++axis) {
    const double s = tamed(at[axis] / at[2], 1);
    site.at[axis] = (s + 1) * half_side;
    site.dx[axis] = tamed((dx[axis] - s * dx[2]) / at[2] * half_side, steepest_gradient);
    site.dy[axis] = tamed((dy[axis] - s * dy[2]) / at[2] * half_side, steepest_gradient);
  }
  return site;
}

FetchSite locate_by_chords(const Image& image, const Coordinate& coordinate, int face, int corner) {
  const double half_side = static_cast<double>(image.extent[0]) / 2;
  const auto chord = [&](const Triple& from, Triple to) {
    for (int axis = 0; axis < 3; ++axis) to[axis] = (to[axis] - from[axis]) * half_side;
    return in_face_axes(face, to);
  };
  const int column = corner % 2;
  const int row = corner / 2;
  FetchSite site = locate_on_face(image, coordinate, face);
  site.dx = chord(point_on_cube(coordinate, 0, row), point_on_cube(coordinate, 1, row));
  site.dy = chord(point_on_cube(coordinate, column, 0), point_on_cube(coordinate, column, 1));
  return site;
}

FetchSite locate_fetch(const Image& image, const Sampler& sampler, const Coordinate& coordinate) {
  if (is_cube(image.type)) {
    return locate_on_face(image, coordinate, cube_face(tamed(coordinate.at, 1e300)));
  }
  FetchSite site{.slice = clamped_layer(image, coordinate.layer)};
  for (int axis = 0; axis < dimensions(image.type); ++axis) {
    const double scale = sampler.normalized ? static_cast<double>(image.extent[axis]) : 1;
    const double at = std::isnan(coordinate.at[axis]) ? 0 : coordinate.at[axis];
    site.at[axis] = at * scale + (0.5 - sampler.centre);
    site.dx[axis] = tamed(coordinate.dx[axis] * scale, steepest_gradient);
    site.dy[axis] = tamed(coordinate.dy[axis] * scale, steepest_gradient);
  }
  return site;
}

GradientEllipse gradient_ellipse(const FetchSite& site) {
  const double xx = dot_product(site.dx, site.dx);
  const double xy = dot_product(site.dx, site.dy);
  const double yy = dot_product(site.dy, site.dy);
  const double major_squared = (xx + yy) / 2 + std::hypot((xx - yy) / 2, xy);
  if (major_squared == 0) return {};
  GradientEllipse ellipse{.major = std::sqrt(major_squared)};
  ellipse.minor = std::sqrt(std::max(xx * yy - xy * xy, 0.0)) / ellipse.major;
  // The Gram matrix's leading eigenvector is the step on screen that moves farthest in the image.
  const double angle = std::atan2(2 * xy, xx - yy) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    ellipse.major_axis[axis] = site.dx[axis] * std::cos(angle) + site.dy[axis] * std::sin(angle);
  }
  return ellipse;
}

int taps_for_ratio(double ratio) { return std::max(static_cast<int>(std::ceil(ratio - 1e-3)), 1); }

FetchFootprint direct3d_footprint(const GradientEllipse& ellipse, int anisotropy) {
  const bool capped = ellipse.major >= ellipse.minor * anisotropy;
  double ratio = capped ? anisotropy : ellipse.major / ellipse.minor;
  const double minor = ellipse.major / ratio;
  if (minor < 1) ratio = std::max(1.0, ratio * minor);
  return {std::log2(minor), ratio, taps_for_ratio(ratio), ellipse.major_axis};
}

Triple tap_position(const FetchSite& site, const FetchFootprint& footprint, int tap) {
  const double along = (tap + 0.5) / footprint.taps - 0.5;
  Triple at = site.at;
  for (int axis = 0; axis < 3; ++axis) at[axis] += along * footprint.line[axis];
  return at;
}

double biased_lod(const Image& image, const Sampler& sampler, double lod) {
  const double biased = (std::isnan(lod) ? 0 : lod) + sampler.lod_bias;
  const double limited = std::fmin(std::fmax(biased, sampler.min_lod), sampler.max_lod);
  return std::clamp(limited, 0.0, image.levels - 1.0);
}

}  // namespace textune
