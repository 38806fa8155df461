#include <algorithm>
#include <cmath>

#include "model/pattern_shapes.hpp"
#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

/// A circular scan about z, scaled so that the volume's middle just fills the detector.
Transform circular_view(const Problem& problem, const Extent& detector, double share_of_arc) {
  const Pattern& pattern = problem.pattern;
  const Point middle = centre_of(problem.output.box);
  const Point half = centre_of(detector);
  const double radius = std::max(middle[0], middle[1]);
  const double per_depth =
      pattern.text("beam") == "cone" ? 1 / (2 * radius * pattern.number("source_distance")) : 0;
  Transform project;
  project.rows[0] = {half[0] / radius, 0, 0, 0};
  project.rows[1] = {0, 0, half[1] / middle[2], 0};
  project.rows[3] = {0, per_depth, 0, 1};
  return texels_to_sampler(problem.inputs.front().sampler, detector, 2) *
         translation({half[0], half[1], 0}) * project *
         rotation({0, 0, 1}, -share_of_arc * pattern.number("arc")) *
         translation({-middle[0], -middle[1], -middle[2]});
}

/// The user's matrix, scaled so that w is 1 in the middle of the volume. That moves no ray.
Transform given_view(const Problem& problem, const Table& projections, std::int64_t view) {
  Transform project;
  if (problem.inputs.front().image.type == ImageType::d2) {
    const double* m = &projections.values[view * 6];
    project.rows[0] = {m[0], m[1], 0, m[2]};
    project.rows[3] = {m[3], m[4], 0, m[5]};
  } else {
    const double* m = &projections.values[view * 12];
    for (const int row : {0, 1, 3}) {
      std::copy_n(m, 4, project.rows[row].begin());
      m += 4;
    }
  }
  project = project * texels_to_sampler(problem.inputs.front().sampler, problem.output.box, 3);
  const double w = (project * translation(centre_of(problem.output.box))).rows[3][3];
  for (auto& row : project.rows) {
    for (double& entry : row) entry /= w == 0 ? 1 : w;
  }
  return project;
}

}  // namespace

PatternModel backproject_model(const Problem& problem, const ProblemData& data) {
  const Input& input = problem.inputs.front();
  const ImageType type = input.image.type;
  const Extent box = level_box(input.image);
  const int axis = view_axis(problem);
  const std::int64_t views = box[axis];
  const auto given = data.tables.find("projections");
  const bool projective = given != data.tables.end() || problem.pattern.text("beam") == "cone";
  const AxisMap view_map = axis_maps(texels_to_sampler(input) * index_to_centre())[axis];
  const float weight = 1 / static_cast<float>(views);

  PatternModel model{.fields = {{"views", static_cast<std::int32_t>(views)},
                                {"weight", weight},
                                {"view_unit", view_map.unit},
                                {"view0", view_map.origin}},
                     .fetches_per_output = static_cast<double>(views)};
  std::vector<Matrix> matrices;
  for (std::int64_t view = 0; view < views; ++view) {
    const Transform project =
        given != data.tables.end()
            ? given_view(problem, given->second, view)
            : circular_view(problem, {box[0], box[3 - axis], 1},
                            static_cast<double>(view) / static_cast<double>(views));
    matrices.push_back(as_floats(project * index_to_centre()));
    append_projection(model.table, matrices.back());
  }
  model.taps = [=](const Extent& position) {
    const RoundedPoint p = as_floats(position);
    std::vector<Tap> taps;
    for (std::int64_t view = 0; view < views; ++view) {
      const Matrix& m = matrices[view];
      const Rounded r = projective ? Rounded(1.0F) / m[3].of_xyz(p) : Rounded(1.0F);
      RoundedPoint at{m[0].of_xyz(p) * r};
      at[3 - axis] = m[1].of_xyz(p) * r;
      at[axis] = view_map(static_cast<float>(view));
      taps.push_back(tap_at(type, at, view, r * r * weight));
    }
    return taps;
  };
  return model;
}

}  // namespace textune
