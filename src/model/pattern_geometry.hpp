#pragma once

#include <array>

#include "model/problem.hpp"

// Unless a function says otherwise, coordinates are in texels, with texel i centred at i + 0.5.
namespace textune {

using Point = std::array<double, 3>;

/// A homogeneous map of (x, y, z, 1).
struct Transform {
  std::array<std::array<double, 4>, 4> rows{
      {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

  [[nodiscard]] bool is_projective() const { return rows[3] != std::array<double, 4>{0, 0, 0, 1}; }
};
Transform operator*(const Transform& after, const Transform& before);
Point operator*(const Transform& transform, const Point& point);

Transform translation(const Point& offset);
Transform scaling(const Point& factors);
Transform rotation(const Point& axis, double degrees);

Point centre_of(const Extent& box);
/// From a position's integer index to its centre.
Transform index_to_centre();

/// From texels of `box` to the sampler's convention, on the first `axes` axes.
Transform to_convention(const Sampler& sampler, const Extent& box, int axes);
/// The same for the image's own addressed axes.
Transform to_convention(const Input& input);

/// From the numbers in the user's map or trace to the sampler's convention.
Transform from_map_units(const Problem& problem);

/// Stretches the output's box over the image, on the image's addressed axes.
Transform resizing(const Problem& problem);

/// Applies `about_centres` between the output's centre and the image's, on the addressed axes.
Transform centred(const Problem& problem, const Transform& about_centres);

/// The pattern's `shift`, on the image's addressed axes.
Point shift_of(const Problem& problem);

/// From a warp's output to its source. For a cube, from the output to the plane of its face.
Transform warp_transform(const Problem& problem);

}  // namespace textune
