#pragma once

#include <cstdint>

#include "model/image.hpp"
#include "model/sampler.hpp"
#include "reference/cube_faces.hpp"

namespace textune {

/// Where a fetch lands, in level-0 texels with texel i centred at i + 0.5. Unused axes hold 0.
struct FetchSite {
  Triple at{};
  std::int64_t slice = 0;  ///< The slice is the layer, or face + 6 * layer. In a volume it is 0.
  Triple dx{};
  Triple dy{};
};

/// Finds where a fetch lands. A NaN coordinate acts as 0, as it does in a texture unit.
FetchSite locate_fetch(const Image& image, const Sampler& sampler, const Coordinate& coordinate);
/// Finds where a cube fetch lands on the given face, even if the direction points at another.
FetchSite locate_on_face(const Image& image, const Coordinate& coordinate, int face);
/// Like `locate_on_face`, but with the gradients that NVIDIA's texture unit sees. That has no
/// gradient fetch for cubes, so the compiler fetches a quad of directions, at + {0, dx} + {0, dy},
/// each moved onto the cube. The gradients are the chords that meet at one `corner` of that quad.
/// The fetch itself is corner 0.
FetchSite locate_by_chords(const Image& image, const Coordinate& coordinate, int face, int corner);

/// The ellipse in the image that a fetch's two gradients span, in level-0 texels.
struct GradientEllipse {
  double major = 0;
  double minor = 0;
  Triple major_axis{};  ///< This vector has the length `major`.
};
GradientEllipse gradient_ellipse(const FetchSite& site);

/// What a fetch averages: `taps` equal taps along a line, each at one level of detail.
struct FetchFootprint {
  double lod = 0;  ///< The sampler's bias and clamps are not yet applied to this.
  double ratio = 1;
  int taps = 1;
  Triple line{};
};

/// Chooses the level and the anisotropic taps as Direct3D 11.3 specifies.
FetchFootprint direct3d_footprint(const GradientEllipse& ellipse, int anisotropy);
int taps_for_ratio(double ratio);
Triple tap_position(const FetchSite& site, const FetchFootprint& footprint, int tap);

/// Adds the sampler's LOD bias, then clamps to its limits and to the levels that exist.
double biased_lod(const Image& image, const Sampler& sampler, double lod);

double dot_product(const Triple& a, const Triple& b);
double max_abs_component(const Triple& vector);

}  // namespace textune
