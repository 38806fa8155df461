#include <algorithm>
#include <cmath>
#include <memory>

#include "model/pattern_shapes.hpp"
#include "reference/patterns/pattern_parts.hpp"

namespace textune {
namespace {

int coordinate_count(ImageType type) { return is_cube(type) ? 3 : dimensions(type); }

/// Stands in for a trace where the user gave none: fetches within four texels of the output's own
/// place.
class BuiltInTrace {
 public:
  explicit BuiltInTrace(const Problem& problem)
      : image_(problem.inputs.front().image),
        level_from_(pattern_level_from(problem)),
        stretch_(resizing(problem) * index_to_centre()),
        random_(kernel_seed(problem), {0, 0, 0}) {
    for (int face = 0; face < 6; ++face) {
      to_sampler_[face] = is_cube(image_.type) ? face_to_direction(face, image_.extent[0])
                                               : texels_to_sampler(problem.inputs.front());
    }
  }

  void next_row(const Extent& position, std::vector<double>& row) {
    const Transform& to_sampler = to_sampler_[position[2] % 6];
    const int count = coordinate_count(image_.type);
    Point texels{};
    for (int axis = 0; axis < 3; ++axis) texels[axis] = static_cast<double>(position[axis]);
    texels = stretch_ * texels;
    for (double& coordinate : texels) coordinate += 4 * random_.next_share();
    const Point at = to_sampler * texels;
    row.assign(at.begin(), at.begin() + count);
    if (has_layers(image_.type)) {
      row.push_back(static_cast<double>(layer_of_slice(image_.type, position[2])));
    }
    const double lod = (random_.next_share() + 1) / 2 * std::min(image_.levels - 1, 3);
    if (level_from_ == LevelFrom::lod) row.push_back(lod);
    for (int side = 0; level_from_ == LevelFrom::gradients && side < 2; ++side) {
      for (int axis = 0; axis < count; ++axis) {
        row.push_back(to_sampler.rows[axis][side] * std::exp2(lod) * (side == 0 ? 1.5 : 1));
      }
    }
  }

 private:
  Image image_;
  LevelFrom level_from_;
  Transform stretch_;
  std::array<Transform, 6> to_sampler_;
  KernelRandom random_;
};

void to_sampler_units(const Transform& from_units, int axes, bool has_gradients,
                      std::vector<double>& row) {
  for (int axis = 0; axis < axes; ++axis) {
    const double unit = from_units.rows[axis][axis];
    row[axis] = row[axis] * unit + from_units.rows[axis][3];
    if (!has_gradients) continue;
    for (const int from_end : {axes, 2 * axes}) row[row.size() - from_end + axis] *= unit;
  }
}

/// The trace by fetch, column and output, with its layers made whole and brought into range.
std::vector<float> trace_table(const Problem& problem, const Table* given, std::int64_t fetches) {
  const Image& image = problem.inputs.front().image;
  const Extent& box = problem.output.box;
  const auto columns = std::ssize(trace_columns(problem));
  const std::int64_t outputs = volume(box);
  BuiltInTrace built_in(problem);
  const bool is_grid = uses_grid_sample_units(problem.pattern);
  const bool has_gradients = pattern_level_from(problem) == LevelFrom::gradients;
  const Transform from_units = from_map_units(problem);
  std::vector<float> table(outputs * fetches * columns);
  std::vector<double> row(columns);
  for (std::int64_t output = 0; output < outputs; ++output) {
    for (std::int64_t fetch = 0; fetch < fetches; ++fetch) {
      if (given) {
        std::copy_n(&given->values[(output * fetches + fetch) * columns], columns, row.begin());
        if (is_grid) to_sampler_units(from_units, coordinate_count(image.type), has_gradients, row);
      } else {
        built_in.next_row({output % box[0], output / box[0] % box[1], output / box[0] / box[1]},
                          row);
      }
      if (has_layers(image.type)) {
        double& layer = row[coordinate_count(image.type)];
        layer =
            std::fmin(std::fmax(std::nearbyint(layer), 0), static_cast<double>(image.layers - 1));
      }
      for (std::int64_t column = 0; column < columns; ++column) {
        table[(fetch * columns + column) * outputs + output] = static_cast<float>(row[column]);
      }
    }
  }
  return table;
}

Tap recorded_tap(ImageType type, LevelFrom level_from, const std::vector<float>& row,
                 float weight) {
  const int count = coordinate_count(type);
  RoundedPoint at;
  std::copy_n(row.begin(), count, at.begin());
  Tap tap = tap_at(type, at, has_layers(type) ? static_cast<int>(row[count]) : 0, weight);
  tap.coordinate.level_from = level_from;
  if (level_from == LevelFrom::lod) tap.coordinate.lod = row.back();
  if (level_from == LevelFrom::gradients) {
    const auto dy = row.end() - count;
    std::copy(dy - count, dy, tap.coordinate.dx.begin());
    std::copy(dy, row.end(), tap.coordinate.dy.begin());
  }
  return tap;
}

}  // namespace

PatternModel trace_model(const Problem& problem, const ProblemData& data) {
  const ImageType type = problem.inputs.front().image.type;
  const Extent& box = problem.output.box;
  const LevelFrom level_from = pattern_level_from(problem);
  const auto found = data.tables.find("coordinates");
  const Table* given = found == data.tables.end() ? nullptr : &found->second;
  const std::int64_t fetches =
      trace_fetches(problem, given ? TableShapes{{"coordinates", given->shape}} : TableShapes{});
  const std::size_t columns = trace_columns(problem).size();
  const float weight = 1 / static_cast<float>(fetches);

  PatternModel model{.fields = {{"row_pitch", static_cast<std::int32_t>(box[0])},
                                {"slice_pitch", static_cast<std::int32_t>(box[0] * box[1])},
                                {"column_pitch", static_cast<std::int32_t>(volume(box))},
                                {"fetches", static_cast<std::int32_t>(fetches)},
                                {"weight", weight}},
                     .table = trace_table(problem, given, fetches),
                     .fetches_per_output = static_cast<double>(fetches)};
  const auto table = std::make_shared<const std::vector<float>>(model.table);
  model.taps = [=](const Extent& position) {
    std::int64_t next = position[0] + box[0] * (position[1] + box[1] * position[2]);
    std::vector<float> row(columns);
    std::vector<Tap> taps;
    for (std::int64_t fetch = 0; fetch < fetches; ++fetch) {
      for (float& cell : row) {
        cell = (*table)[next];
        next += volume(box);
      }
      taps.push_back(recorded_tap(type, level_from, row, weight));
    }
    return taps;
  };
  return model;
}

}  // namespace textune
