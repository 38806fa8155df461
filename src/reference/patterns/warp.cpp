#include <cmath>

#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

Transform cube_turn(const Pattern& pattern) {
  const std::vector<double> matrix = pattern.numbers("matrix");
  const std::vector<double> axis = pattern.numbers("axis");
  Transform turn = rotation({axis[0], axis[1], axis[2]}, pattern.number("angle"));
  for (std::size_t i = 0; i < matrix.size(); ++i) turn.rows[i / 3][i % 3] = matrix[i];
  return turn;
}

/// Fills in all but the tap's lod.
Tap warped_tap(ImageType type, const Matrix& m, bool projective, const Extent& position) {
  const RoundedPoint p = as_floats(position);
  const Rounded r = projective ? Rounded(1.0F) / (m[3].of_xy(p) + m[3].z * p[2]) : Rounded(1.0F);
  RoundedPoint at;
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] = m[axis].of_xy(p);
    if (type == ImageType::d3) at[axis] = at[axis] + m[axis].z * p[2];
    if (projective) at[axis] = at[axis] * r;
  }
  Tap tap = tap_at(type, at, layer_of_slice(type, position[2]), 1.0F);
  for (int axis = 0; axis < (is_cube(type) ? 3 : dimensions(type)); ++axis) {
    tap.coordinate.dx[axis] = (m[axis].x - at[axis].value * m[3].x) * r.value;
    tap.coordinate.dy[axis] = (m[axis].y - at[axis].value * m[3].y) * r.value;
  }
  return tap;
}

}  // namespace

PatternModel warp_model(const Problem& problem, const ProblemData& /*data*/) {
  const Input& input = problem.inputs.front();
  const ImageType type = input.image.type;
  const Transform to_texels = warp_transform(problem) * index_to_centre();
  const bool projective = to_texels.is_projective();
  const LevelFrom level_from = pattern_level_from(problem);
  const auto lod = static_cast<float>(std::log2(problem.pattern.number("scale")));

  PatternModel model;
  const std::vector<Matrix> matrices =
      is_cube(type)
          ? add_face_matrices(model, cube_turn(problem.pattern), input.image.extent[0], to_texels)
          : std::vector{as_floats(texels_to_sampler(input) * to_texels)};
  for (int index = 0; index < 4; ++index) {
    const std::string name(1, "xyzw"[index]);
    const MatrixRow& row = matrices.front()[index];
    model.fields.insert(model.fields.end(), {{name + "x", row.x},
                                             {name + "y", row.y},
                                             {name + "z", row.z},
                                             {name + "0", row.constant}});
  }
  model.fields.push_back({"lod", lod});
  model.taps = [=](const Extent& position) {
    Tap tap = warped_tap(type, matrices[position[2] % matrices.size()], projective, position);
    tap.coordinate.level_from = level_from;
    if (level_from == LevelFrom::lod) tap.coordinate.lod = lod;
    if (level_from != LevelFrom::gradients) tap.coordinate.dx = tap.coordinate.dy = {};
    return std::vector{tap};
  };
  return model;
}

}  // namespace textune
