#include "spec/table_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/problem_data.hpp"
#include "model/error.hpp"
#include "model/pattern_shapes.hpp"

namespace textune {
namespace {

/// Counts a table's coordinates by how far they are from 0.
struct CoordinateTally {
  double counted = 0;
  double within_one = 0;
  double near = 0;
  double negative = 0;

  void add(double value, std::int64_t side) {
    // On so short an axis the two meanings overlap. NaN and huge values mark holes in either.
    const auto length = static_cast<double>(side);
    if (side <= 2 || !(std::abs(value) <= 2 * length)) return;
    ++counted;
    if (std::abs(value) <= 1.001) ++within_one;
    if (std::abs(value) <= std::clamp(length / 4, 1.5, 4.0)) ++near;
    if (value < 0) ++negative;
  }

  /// A grid that rotates or zooms out runs past 1, but it stays about 0, as no map in texels does.
  [[nodiscard]] bool is_at_corner() const {
    constexpr double nearly_all = 0.98;
    return counted > 0 && (within_one >= nearly_all * counted ||
                           (near >= nearly_all * counted && negative >= 0.1 * counted));
  }
};

}  // namespace

bool spec_gives_table_units(const Draft& draft, const Problem& problem) {
  const Pattern& pattern = problem.pattern;
  if (pattern.name != "remap" && pattern.name != "trace") return true;
  const auto is_units = [](const Setting* given) { return given->field.key == "units"; };
  return draft.top()["sampler.normalized"] != nullptr ||
         std::ranges::any_of(draft.parameters, is_units) ||
         (pattern.name == "remap" && pattern.text("mode") == "offsets") ||
         is_cube(problem.inputs.front().image.type);
}

void refuse_unit_grid(const Problem& problem) {
  const Image& image = problem.inputs.front().image;
  const auto axes = static_cast<std::size_t>(dimensions(image.type));
  const ProblemData data = load_tables(problem);
  CoordinateTally tally;
  for (const auto& [name, table] : data.tables) {
    const auto* plane = std::ranges::find(map_planes, name);
    const bool is_plane = plane != map_planes.end();
    const std::size_t columns = name == "coordinates" ? trace_columns(problem).size() : axes;
    for (std::size_t i = 0; i < table.values.size(); ++i) {
      const std::size_t axis = is_plane ? plane - map_planes.begin() : i % columns;
      if (axis < axes) tally.add(table.values[i], image.extent[axis]);
    }
  }
  if (!tally.is_at_corner()) return;
  const std::string& key = data.tables.begin()->first;
  throw InputError(fmt::format(
      "pattern.{}: the coordinates in {} lie in or near [-1, 1], so as texels they would read one "
      "corner of {}; say what they are: a grid from -1 to 1, as for grid_sample with "
      "align_corners=False (--set pattern.units=grid_sample) or True (--set "
      "pattern.units=grid_sample_aligned), normalized from 0 to 1 (--set sampler.normalized=true), "
      "{}or texels (--set sampler.normalized=false)",
      key, problem.pattern.text(key), image_in_words(image.type, image.extent, image.layers),
      problem.pattern.name == "remap" ? "offsets from each output (--set pattern.mode=offsets), "
                                      : ""));
}

}  // namespace textune
