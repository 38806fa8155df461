#include "model/pattern_shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/array_shape.hpp"
#include "model/error.hpp"
#include "model/problem.hpp"

namespace textune {
namespace {

using TableShape = std::vector<std::int64_t>;

const Image& pattern_image(const Problem& problem) { return problem.inputs.front().image; }

const TableShape* find_shape(const TableShapes& tables, const std::string& key) {
  const auto found = tables.find(key);
  return found == tables.end() ? nullptr : &found->second;
}

[[noreturn]] void refuse_shape(const Problem& problem, const std::string& key,
                               const TableShape& given, const std::string& wanted) {
  throw InputError(fmt::format("pattern.{}: {} has shape {}, but {}", key,
                               problem.pattern.text(key), numpy_shape(given), wanted));
}

/// Kernels index their table with 32 bits.
void check_table_size(const Problem& problem, std::int64_t numbers_per_output) {
  auto numbers = static_cast<double>(numbers_per_output);
  for (const std::int64_t side : problem.output.box) numbers *= static_cast<double>(side);
  constexpr int limit = std::numeric_limits<int>::max();
  if (numbers <= limit) return;
  throw InputError(fmt::format(
      "output.extent: {} needs a table of {:.0f} coordinates, and the limit is {}; use a smaller "
      "output",
      problem.pattern.name, numbers, limit));
}

void check_shift(const Problem& problem) {
  const std::size_t count = problem.pattern.numbers("shift").size();
  if (count <= 3) return;
  throw InputError(
      fmt::format("pattern.shift: {} numbers for at most 3 axes; give one, or one an axis", count));
}

void check_units(const Problem& problem, const TableShapes& tables) {
  if (!uses_grid_sample_units(problem.pattern)) return;
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("pattern.units: {} {}; leave the units out",
                                 problem.pattern.text("units"), why));
  };
  if (tables.empty()) refuse("describes a file of yours, and none is given");
  if (is_cube(pattern_image(problem).type)) refuse("has no meaning for a cube's directions");
  if (problem.pattern.name == "remap" && problem.pattern.text("mode") == "offsets") {
    refuse("gives places, not offsets");
  }
}

/// The map's shape without its axis of coordinates.
TableShape map_positions(const Problem& problem, const TableShapes& tables) {
  if (const TableShape* plane = find_shape(tables, "map_x")) return *plane;
  const TableShape* map = find_shape(tables, "map");
  if (!map || map->empty()) return {};
  const bool bare = dimensions(pattern_image(problem).type) == 1 && map->back() != 1;
  return {map->begin(), map->end() - (bare ? 0 : 1)};
}

void check_map_shape(const Problem& problem, const std::string& key, const TableShape& given) {
  const Image& image = pattern_image(problem);
  const Extent& box = problem.output.box;
  TableShape wanted{box[2], box[1], box[0]};
  if (key == "map") wanted.push_back(dimensions(image.type));
  const TableShape one_slice(wanted.begin() + 1, wanted.end());
  if (squeezed(given) == squeezed(wanted)) return;
  if (has_layers(image.type) && squeezed(given) == squeezed(one_slice)) return;
  refuse_shape(
      problem, key, given,
      fmt::format(
          "an output of {} from a {} image needs {}; {}", fmt::join(box, "x"), name_of(image.type),
          numpy_shape(box[2] == 1 ? one_slice : wanted),
          key == "map"
              ? "move the coordinates to the last axis with numpy.moveaxis, x first, or give "
                "map_x and map_y, and leave output.extent out"
              : "give planes of one shape, rows first, and leave output.extent out"));
}

std::int64_t trace_rows(const Problem& problem, const TableShape& shape) {
  const auto columns = std::ssize(trace_columns(problem));
  if (shape.size() == 1 && columns == 1) return shape[0];
  if (shape.size() == 2 && shape[1] == columns) return shape[0];
  if (shape.size() == 3 && shape[2] == columns) return shape[0] * shape[1];
  refuse_shape(
      problem, "coordinates", shape,
      fmt::format("a trace of a {0} image needs (fetches, {1}) or (outputs, fetches, {1}); give "
                  "the columns {2}, or change pattern.level_from",
                  name_of(pattern_image(problem).type), columns,
                  fmt::join(trace_columns(problem), ", ")));
}

}  // namespace

void check_stream(const Problem& problem, const TableShapes& /*tables*/) {
  const Extent faces = level_box(pattern_image(problem));
  const Extent& box = problem.output.box;
  if (!is_cube(pattern_image(problem).type)) return;
  if (box[0] <= faces[0] && box[1] <= faces[1] && box[2] <= faces[2]) return;
  throw InputError(
      fmt::format("output.extent: {} is past the cube's {} texels; shrink it, or use warp",
                  fmt::join(box, "x"), fmt::join(faces, "x")));
}

bool uses_grid_sample_units(const Pattern& pattern) {
  return (pattern.name == "remap" || pattern.name == "trace") && pattern.text("units") != "sampler";
}

std::int64_t stencil_taps(const Problem& problem) {
  const std::int64_t radius = problem.pattern.integer("radius");
  const int axes = dimensions(pattern_image(problem).type);
  if (problem.pattern.text("shape") == "star") return 2 * radius * axes + 1;
  return std::llround(std::pow(2 * radius + 1, axes));
}

void check_stencil(const Problem& problem, const TableShapes& /*tables*/) {
  check_shift(problem);
  constexpr std::int64_t limit = 5000;
  if (stencil_taps(problem) <= limit) return;
  throw InputError(fmt::format(
      "pattern.radius: {} makes {} taps, and the limit is {}; lower it, or use the shape star",
      problem.pattern.integer("radius"), stencil_taps(problem), limit));
}

void check_warp(const Problem& problem, const TableShapes& /*tables*/) {
  check_shift(problem);
  const std::vector<double> axis = problem.pattern.numbers("axis");
  if (axis.size() != 3 || std::hypot(axis[0], axis[1], axis[2]) == 0) {
    throw InputError(
        fmt::format("pattern.axis: [{}] is no direction; give three numbers, not all 0",
                    fmt::join(axis, ", ")));
  }
  const ImageType type = pattern_image(problem).type;
  const auto count = std::ssize(problem.pattern.numbers("matrix"));
  const std::int64_t side = dimensions(type) + 1;
  if (count == 0 || count == side * side || (!is_cube(type) && count == side * (side - 1))) return;
  throw InputError(fmt::format(
      "pattern.matrix: {} numbers, but a {} image needs {}; give the rows of the map from output "
      "to source",
      count, name_of(type),
      is_cube(type) ? "(3, 3)" : fmt::format("({1}, {0}) or ({0}, {0})", side, side - 1)));
}

Extent remap_output_box(const Problem& problem, const TableShapes& tables) {
  const Image& image = pattern_image(problem);
  TableShape positions = map_positions(problem, tables);
  // PyTorch puts a batch before the depth.
  if (positions.size() == 4 && positions[0] == 1) positions.erase(positions.begin());
  const TableShape* map = find_shape(tables, "map");
  const int axes = dimensions(image.type);
  // A map that fits no output leaves the image's box, for check_remap to show beside it.
  if (positions.empty() || positions.size() > 3 || (map && axes > 1 && map->back() != axes)) {
    return level_box(image);
  }
  Extent box{1, 1, has_layers(image.type) ? image.layers : 1};
  std::reverse_copy(positions.begin(), positions.end(), box.begin());
  if (image.type == ImageType::d1_array && positions.size() == 2 && positions[0] == image.layers) {
    box[1] = 1;
  }
  return box;
}

void check_remap(const Problem& problem, const TableShapes& tables) {
  const int axes = dimensions(pattern_image(problem).type);
  check_table_size(problem, axes);
  check_units(problem, tables);
  const auto given = [&](const char* key) { return !problem.pattern.text(key).empty(); };
  if (std::ranges::any_of(map_planes, given)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!given("map") && given(map_planes[axis]) == (axis < axes)) continue;
      throw InputError(fmt::format("pattern.{}: a {} image takes either map alone, or exactly {}",
                                   map_planes[axis], name_of(pattern_image(problem).type),
                                   fmt::join(map_planes.begin(), map_planes.begin() + axes, ", ")));
    }
  }
  for (const auto& [key, shape] : tables) check_map_shape(problem, key, shape);
}

Extent lookup_output_box(const Problem& problem, const TableShapes& /*tables*/) {
  // A table is far smaller than the work that reads it.
  constexpr std::int64_t outputs = 1 << 18;
  const std::int64_t layers = pattern_image(problem).layers;
  return {ceil_div(outputs, layers), 1, layers};
}

int view_axis(const Problem& problem) {
  const ImageType type = pattern_image(problem).type;
  const bool along_y = type == ImageType::d3 && problem.pattern.text("view_axis") == "y";
  return type == ImageType::d2 || along_y ? 1 : 2;
}

Extent backproject_output_box(const Problem& problem, const TableShapes& /*tables*/) {
  const Extent box = level_box(pattern_image(problem));
  return {box[0], box[0], box[3 - view_axis(problem)]};
}

void check_backproject(const Problem& problem, const TableShapes& tables) {
  const Image& image = pattern_image(problem);
  if (image.type == ImageType::d2_array && problem.pattern.text("view_axis") == "y") {
    throw InputError(
        "pattern.view_axis: a 2d_array's views are its layers, not y; use a 3d image, or z");
  }
  const TableShape* given = find_shape(tables, "projections");
  if (!given) return;
  const std::int64_t views = level_box(image)[view_axis(problem)];
  const std::int64_t rows = image.type == ImageType::d2 ? 2 : 3;
  const TableShape wanted{views, rows, rows + 1};
  for (const TableShape& shape :
       {wanted, TableShape{views, rows * (rows + 1)}, TableShape{views * rows, rows + 1}}) {
    if (*given == shape) return;
  }
  refuse_shape(
      problem, "projections", *given,
      fmt::format("the image's {} views need {}; give one matrix a view, or resize the image",
                  views, numpy_shape(wanted)));
}

Extent raymarch_output_box(const Problem& problem, const TableShapes& /*tables*/) {
  // Seen from a corner a volume is wider than its side, and rays should still pass every texel.
  const Extent& extent = pattern_image(problem).extent;
  return {2 * extent[0], 2 * extent[1], 1};
}

Extent patch_output_box(const Problem& problem, const TableShapes& /*tables*/) {
  const Extent& extent = pattern_image(problem).extent;
  return {extent[0], extent[1], 1};
}

void check_one_slice(const Problem& problem, const TableShapes& /*tables*/) {
  if (problem.output.box[2] == 1) return;
  throw InputError(fmt::format("output.extent: {} writes one slice, not {}; give [width, height]",
                               problem.pattern.name, problem.output.box[2]));
}

std::vector<std::string> trace_columns(const Problem& problem) {
  const ImageType type = pattern_image(problem).type;
  std::vector<std::string> axes{"x", "y", "z"};
  if (!is_cube(type)) axes.resize(dimensions(type));
  std::vector<std::string> columns = axes;
  if (has_layers(type)) columns.emplace_back("layer");
  if (pattern_level_from(problem) == LevelFrom::lod) columns.emplace_back("lod");
  if (pattern_level_from(problem) == LevelFrom::gradients) {
    for (const char* suffix : {"_dx", "_dy"}) {
      for (const std::string& axis : axes) columns.push_back(axis + suffix);
    }
  }
  return columns;
}

std::int64_t trace_fetches(const Problem& problem, const TableShapes& tables) {
  if (const int given = problem.pattern.integer("fetches"); given > 0) return given;
  const TableShape* shape = find_shape(tables, "coordinates");
  if (!shape) return built_in_trace_fetches;
  return shape->size() == 3 ? std::max<std::int64_t>((*shape)[1], 1) : 1;
}

Extent trace_output_box(const Problem& problem, const TableShapes& tables) {
  const TableShape* shape = find_shape(tables, "coordinates");
  if (!shape) return level_box(pattern_image(problem));
  const std::int64_t outputs = trace_rows(problem, *shape) / trace_fetches(problem, tables);
  return {std::max<std::int64_t>(outputs, 1), 1, 1};
}

void check_trace(const Problem& problem, const TableShapes& tables) {
  const std::int64_t fetches = trace_fetches(problem, tables);
  const auto columns = std::ssize(trace_columns(problem));
  check_table_size(problem, fetches * columns);
  check_units(problem, tables);
  const TableShape* shape = find_shape(tables, "coordinates");
  const std::int64_t outputs = volume(problem.output.box);
  if (!shape || trace_rows(problem, *shape) == outputs * fetches) return;
  refuse_shape(problem, "coordinates", *shape,
               fmt::format("{} outputs of {} fetches need {}; change output.extent or "
                           "pattern.fetches",
                           outputs, fetches, numpy_shape({outputs * fetches, columns})));
}

}  // namespace textune
