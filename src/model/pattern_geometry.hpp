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
/// Maps a texel's integer index to its centre.
Transform index_to_centre();

/// Maps texels of `box` to the coordinates that the sampler takes, which may be normalised or
/// centred otherwise. Only the first `axes` axes change.
Transform texels_to_sampler(const Sampler& sampler, const Extent& box, int axes);
/// Maps texels of the input's image to the coordinates that its sampler takes.
Transform texels_to_sampler(const Input& input);

/// Maps the numbers in the user's map or trace file to the coordinates that the sampler takes.
Transform from_map_units(const Problem& problem);

/// Stretches the output's box over the image. Layers are left as they are.
Transform resizing(const Problem& problem);

/// Maps the output to the image by `about_centres`, a transform whose origin is the centre of each.
/// Layers are left as they are.
Transform centred(const Problem& problem, const Transform& about_centres);

/// The pattern's `shift` parameter as a vector. A single number applies to every axis of the image.
Point shift_of(const Problem& problem);

/// Maps a position in the warp pattern's output to the image, or for a cube to the plane of a face.
Transform warp_transform(const Problem& problem);

}  // namespace textune
