#include <cmath>
#include <memory>
#include <numbers>

#include "model/pattern_shapes.hpp"
#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

/// The default map stretches the output over the image, and adds waves and jitter. Each coordinate
/// waves as a function of the next axis.
std::vector<float> built_in_map(const Problem& problem, const Extent& box,
                                const std::array<AxisMap, 3>& subtracted) {
  const Pattern& pattern = problem.pattern;
  const Input& input = problem.inputs.front();
  const int axes = dimensions(input.image.type);
  const Transform to_sampler = texels_to_sampler(input);
  const Transform stretch = resizing(problem);
  const double jitter = pattern.number("jitter");

  std::vector<float> map;
  map.reserve(axes * volume(box));
  for (int axis = 0; axis < axes; ++axis) {
    const int along = (axis + 1) % axes;
    std::vector<double> wave(box[along]);
    for (std::size_t i = 0; i < wave.size(); ++i) {
      const double turns =
          (static_cast<double>(i) + 0.5) / pattern.number("wavelength") + axis / 4.0;
      wave[i] = pattern.number("amplitude") * std::sin(2 * std::numbers::pi * turns);
    }
    KernelRandom random(kernel_seed(problem), {axis, 0, 0});
    Extent p{};
    for (p[2] = 0; p[2] < box[2]; ++p[2]) {
      for (p[1] = 0; p[1] < box[1]; ++p[1]) {
        for (p[0] = 0; p[0] < box[0]; ++p[0]) {
          const auto index = static_cast<double>(p[axis]);
          const double texels = (index + 0.5) * stretch.rows[axis][axis] + wave[p[along]] +
                                jitter * random.next_share();
          const double at = texels * to_sampler.rows[axis][axis] + to_sampler.rows[axis][3];
          map.push_back(
              static_cast<float>(at - (index * subtracted[axis].unit + subtracted[axis].origin)));
        }
      }
    }
  }
  return map;
}

/// The user's map as they gave it: interleaved, or one plane after another. Empty if they gave
/// none.
std::vector<float> given_map(const ProblemData& data) {
  std::vector<float> map;
  for (const char* key : {"map", map_planes[0], map_planes[1], map_planes[2]}) {
    const auto table = data.tables.find(key);
    if (table == data.tables.end()) continue;
    for (const double value : table->second.values) map.push_back(static_cast<float>(value));
  }
  return map;
}

}  // namespace

PatternModel remap_model(const Problem& problem, const ProblemData& data) {
  const Input& input = problem.inputs.front();
  const ImageType type = input.image.type;
  const int axes = dimensions(type);
  const Extent& box = problem.output.box;
  const bool offsets = problem.pattern.text("mode") == "offsets";
  const auto own_place =
      axis_maps(offsets ? texels_to_sampler(input.sampler, box, axes) * index_to_centre()
                        : scaling({0, 0, 0}));

  PatternModel model{.table = given_map(data)};
  if (model.table.empty()) {
    model.table = built_in_map(problem, {box[0], box[1], has_layers(type) ? 1 : box[2]}, own_place);
  }
  const std::int64_t plane_pitch = std::ssize(model.table) / axes;
  const std::int64_t slice_pitch = plane_pitch == box[0] * box[1] ? 0 : box[0] * box[1];
  model.fields = {{"row_pitch", static_cast<std::int32_t>(box[0])},
                  {"slice_pitch", static_cast<std::int32_t>(slice_pitch)},
                  {"plane_pitch", static_cast<std::int32_t>(plane_pitch)}};
  const bool is_grid = uses_grid_sample_units(problem.pattern);
  const auto from_grid = axis_maps(from_map_units(problem));
  add_axis_fields(model, is_grid ? from_grid : own_place);
  const bool interleaved = data.tables.contains("map");
  const auto map = std::make_shared<const std::vector<float>>(model.table);
  model.taps = [=](const Extent& position) {
    const RoundedPoint p = as_floats(position);
    const std::int64_t index = position[0] + position[1] * box[0] + position[2] * slice_pitch;
    RoundedPoint at;
    for (int axis = 0; axis < axes; ++axis) {
      const float given = (*map)[interleaved ? index * axes + axis : index + axis * plane_pitch];
      at[axis] = is_grid ? from_grid[axis](given) : given + own_place[axis](p[axis]);
    }
    return std::vector{tap_at(type, at, position[2], 1.0F)};
  };
  return model;
}

}  // namespace textune
