#include "reference/cube_faces.hpp"

#include <cmath>

namespace textune {
namespace {

struct SignedAxis {
  int axis;
  double sign;
};

/// Where s, t and m point on each face.
constexpr std::array<std::array<SignedAxis, 3>, 6> face_axes{{
    {{{2, -1}, {1, -1}, {0, 1}}},
    {{{2, 1}, {1, -1}, {0, -1}}},
    {{{0, 1}, {2, 1}, {1, 1}}},
    {{{0, 1}, {2, -1}, {1, -1}}},
    {{{0, 1}, {1, -1}, {2, 1}}},
    {{{0, -1}, {1, -1}, {2, -1}}},
}};

}  // namespace

int cube_face(const Triple& direction) {
  int major = 2;
  if (std::abs(direction[1]) > std::abs(direction[major])) major = 1;
  if (std::abs(direction[0]) > std::abs(direction[major])) major = 0;
  return 2 * major + (direction[major] < 0 ? 1 : 0);
}

Triple in_face_axes(int face, const Triple& vector) {
  Triple seen{};
  for (int i = 0; i < 3; ++i) seen[i] = face_axes[face][i].sign * vector[face_axes[face][i].axis];
  return seen;
}

Triple cube_direction(int face, double s, double t) {
  const Triple seen{s, t, 1};
  Triple direction{};
  for (int i = 0; i < 3; ++i)
    direction[face_axes[face][i].axis] = face_axes[face][i].sign * seen[i];
  return direction;
}

}  // namespace textune
