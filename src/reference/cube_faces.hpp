#pragma once

#include <array>

// Faces run +X, -X, +Y, -Y, +Z, -Z, and lie as in the CUDA programming guide's table.
namespace textune {

using Triple = std::array<double, 3>;

/// The face that a direction points at. Ties prefer z, then y.
int cube_face(const Triple& direction);

/// The vector as (s, t, m): across the face, down it, and out through it.
Triple in_face_axes(int face, const Triple& vector);

/// The direction of the point (s, t) in a face's plane. The face itself spans -1 to 1.
Triple cube_direction(int face, double s, double t);

}  // namespace textune
