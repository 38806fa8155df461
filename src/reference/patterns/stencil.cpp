#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

std::vector<Extent> stencil_offsets(const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  const std::int64_t dilation = pattern.integer("dilation");
  const bool star = pattern.text("shape") == "star";
  std::vector<Extent> offsets{{0, 0, 0}};
  for (int axis = 0; axis < dimensions(problem.inputs.front().image.type); ++axis) {
    const std::size_t starts = star ? 1 : offsets.size();
    for (std::size_t start = 0; start < starts; ++start) {
      for (int step = -pattern.integer("radius"); step <= pattern.integer("radius"); ++step) {
        if (step == 0) continue;
        Extent offset = offsets[start];
        offset[axis] = step * dilation;
        offsets.push_back(offset);
      }
    }
  }
  return offsets;
}

}  // namespace

PatternModel stencil_model(const Problem& problem, const ProblemData& /*data*/) {
  const Input& input = problem.inputs.front();
  const auto maps =
      axis_maps(texels_to_sampler(input) * translation(shift_of(problem)) * index_to_centre());
  const std::vector<Extent> offsets = stencil_offsets(problem);
  const Rounded weight = Rounded(1.0F) / static_cast<float>(offsets.size());
  const bool shifted = !pattern_reads_texels(problem);

  PatternModel model{.fetches_per_output = static_cast<double>(offsets.size())};
  add_axis_fields(model, maps);
  model.taps = [=](const Extent& position) {
    const RoundedPoint p = as_floats(position);
    std::vector<Tap> taps;
    for (const Extent& offset : offsets) {
      const RoundedPoint d = as_floats(offset);
      RoundedPoint at;
      Extent texel{};
      for (int axis = 0; axis < 3; ++axis) {
        at[axis] = maps[axis](p[axis]) + d[axis] * maps[axis].unit;
        texel[axis] = position[axis] + offset[axis];
      }
      taps.push_back(shifted ? tap_at(input.image.type, at, position[2], weight)
                             : texel_tap(input, texel, weight));
    }
    return taps;
  };
  return model;
}

}  // namespace textune
