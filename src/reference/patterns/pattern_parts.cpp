#include "reference/patterns/pattern_parts.hpp"

#include <cmath>

#include "reference/cube_faces.hpp"

namespace textune {

RoundedPoint as_floats(const Extent& position) {
  RoundedPoint point;
  for (int axis = 0; axis < 3; ++axis) {
    // Past 2^24 the kernel's conversion rounds too, in just this way.
    point[axis] = static_cast<float>(position[axis]);
  }
  return point;
}

Tap tap_at(ImageType type, const RoundedPoint& at, std::int64_t layer, const Rounded& weight) {
  Tap tap{.weight = weight.value, .weight_slack = weight.slack()};
  tap.coordinate.layer = has_layers(type) ? static_cast<int>(layer) : 0;
  for (int axis = 0; axis < (is_cube(type) ? 3 : dimensions(type)); ++axis) {
    tap.coordinate.at[axis] = at[axis].value;
    tap.slack[axis] = at[axis].slack();
  }
  return tap;
}

Tap texel_tap(const Input& input, const Extent& texel, const Rounded& weight) {
  const ImageType type = input.image.type;
  const Transform to_sampler =
      is_cube(type) ? face_to_direction(static_cast<int>(texel[2] % 6), input.image.extent[0])
                    : texels_to_sampler(input);
  Point centre{};
  for (int axis = 0; axis < 3; ++axis) centre[axis] = static_cast<double>(texel[axis]) + 0.5;
  const Point at = to_sampler * centre;
  RoundedPoint exact;
  for (int axis = 0; axis < 3; ++axis) exact[axis] = {at[axis], at[axis], at[axis]};
  return tap_at(type, exact, layer_of_slice(type, texel[2]), weight);
}

std::int64_t layer_of_slice(ImageType type, std::int64_t slice) {
  return is_cube(type) ? slice / 6 : slice;
}

std::array<AxisMap, 3> axis_maps(const Transform& transform) {
  std::array<AxisMap, 3> maps;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& row = transform.rows[axis];
    maps[axis] = {static_cast<float>(row[axis]), static_cast<float>(row[3])};
  }
  return maps;
}

void add_axis_fields(PatternModel& model, const std::array<AxisMap, 3>& maps) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    model.fields.push_back({name + "_unit", maps[axis].unit});
    model.fields.push_back({name + "0", maps[axis].origin});
  }
}

Matrix as_floats(const Transform& transform) {
  Matrix matrix;
  for (int index = 0; index < 4; ++index) {
    const auto& row = transform.rows[index];
    matrix[index] = {static_cast<float>(row[0]), static_cast<float>(row[1]),
                     static_cast<float>(row[2]), static_cast<float>(row[3])};
  }
  return matrix;
}

void append_projection(std::vector<float>& table, const Matrix& matrix) {
  for (const MatrixRow& row : {matrix[0], matrix[1], matrix[3]}) {
    table.insert(table.end(), {row.x, row.y, row.z, row.constant});
  }
}

Transform face_to_direction(int face, std::int64_t side) {
  const Triple corner = cube_direction(face, -1, -1);
  const Triple across = cube_direction(face, 1, -1);
  const Triple down = cube_direction(face, -1, 1);
  const auto texels = static_cast<double>(side);
  Transform transform;
  for (int axis = 0; axis < 3; ++axis) {
    transform.rows[axis] = {(across[axis] - corner[axis]) / texels,
                            (down[axis] - corner[axis]) / texels, 0, corner[axis]};
  }
  return transform;
}

std::vector<Matrix> add_face_matrices(PatternModel& model, const Transform& turn, std::int64_t side,
                                      const Transform& to_face) {
  std::vector<Matrix> faces;
  for (int face = 0; face < 6; ++face) {
    faces.push_back(as_floats(turn * face_to_direction(face, side) * to_face));
    for (int axis = 0; axis < 3; ++axis) {
      const MatrixRow& row = faces.back()[axis];
      model.table.insert(model.table.end(), {row.x, row.y, row.constant});
    }
  }
  return faces;
}

KernelRandom::KernelRandom(std::int32_t seed, const Extent& position)
    : state_(static_cast<std::uint32_t>(seed + position[0] * 0x9e3779b1 + position[1] * 0x85ebca77 +
                                        position[2] * 0xc2b2ae3d)) {
  state_ = (state_ ^ (state_ >> 16)) * 0x7feb352dU;
  state_ = (state_ ^ (state_ >> 15)) * 0x846ca68bU;
  state_ ^= state_ >> 16;
}

float KernelRandom::current() const {
  return static_cast<float>(static_cast<std::int32_t>(state_) >> 8);
}

float KernelRandom::next() {
  state_ = state_ * 1664525U + 1013904223U;
  return current();
}

std::int32_t kernel_seed(const Problem& problem) {
  return static_cast<std::int32_t>((problem.seed * 0x9e3779b97f4a7c15ULL) >> 33);
}

}  // namespace textune
