#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

/// The outputs that span an image's side, as a power of two so that a mask repeats them.
std::int64_t view_period(std::int64_t side, double texels_per_output) {
  const double outputs = std::clamp(static_cast<double>(side) / texels_per_output, 1.0, 0x1p30);
  return static_cast<std::int64_t>(
      std::bit_floor(static_cast<std::uint64_t>(outputs * std::sqrt(2))));
}

}  // namespace

PatternModel footprint_model(const Problem& problem, const ProblemData& /*data*/) {
  const Pattern& pattern = problem.pattern;
  const Input& input = problem.inputs.front();
  const ImageType type = input.image.type;
  const Point sides{pattern.number("scale") * pattern.number("ratio"), pattern.number("scale"), 1};
  const Extent period{view_period(input.image.extent[0], sides[0]),
                      view_period(input.image.extent[1], sides[1]), 1};
  Problem one_view = problem;
  for (int axis = 0; axis < 2; ++axis) {
    one_view.output.box[axis] = std::min(period[axis], problem.output.box[axis]);
  }
  const Transform to_texels =
      centred(one_view, rotation({0, 0, 1}, pattern.number("angle")) * scaling(sides)) *
      index_to_centre();
  const LevelFrom level_from = pattern_level_from(problem);
  const auto lod = static_cast<float>(pattern.number("lod"));

  PatternModel model;
  const std::vector<Matrix> matrices =
      is_cube(type) ? add_face_matrices(model, {}, input.image.extent[0], to_texels)
                    : std::vector{as_floats(texels_to_sampler(input) * to_texels)};
  const Matrix& first = matrices.front();
  model.fields = {{"xx", first[0].x},
                  {"xy", first[0].y},
                  {"x0", first[0].constant},
                  {"yx", first[1].x},
                  {"yy", first[1].y},
                  {"y0", first[1].constant},
                  {"lod", lod},
                  {"z_unit", first[2].z},
                  {"z0", first[2].constant},
                  {"x_mask", static_cast<std::int32_t>(period[0] - 1)},
                  {"y_mask", static_cast<std::int32_t>(period[1] - 1)}};
  model.taps = [=](const Extent& position) {
    const Matrix& m = matrices[position[2] % matrices.size()];
    const RoundedPoint p =
        as_floats(Extent{position[0] % period[0], position[1] % period[1], position[2]});
    const Rounded depth = is_cube(type) ? m[2].of_xy(p) : p[2] * m[2].z + m[2].constant;
    Tap tap = tap_at(type, {m[0].of_xy(p), m[1].of_xy(p), depth}, layer_of_slice(type, position[2]),
                     1.0F);
    tap.coordinate.level_from = level_from;
    if (level_from == LevelFrom::lod) {
      tap.coordinate.lod = lod;
      return std::vector{tap};
    }
    for (int axis = 0; axis < (is_cube(type) ? 3 : dimensions(type)); ++axis) {
      tap.coordinate.dx[axis] = m[axis].x;
      tap.coordinate.dy[axis] = m[axis].y;
    }
    return std::vector{tap};
  };
  return model;
}

}  // namespace textune
