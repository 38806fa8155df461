#include "run/fitted_problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/input_file.hpp"
#include "model/array_shape.hpp"
#include "model/pattern_shapes.hpp"
#include "model/source_layout.hpp"
#include "run/fitted_arguments.hpp"
#include "space/kernel_launch.hpp"

namespace textune {
namespace {

constexpr std::int64_t longest_side = 1 << 29;

/// The array with just the axes that an image of its type has, and then one for several channels.
ArrayView in_image_order(const Input& tuned, ArrayView array) {
  const int channels = elements_in_block(tuned.image.format);
  const auto axis = tuned.channel_axis.value_or(std::ssize(array.shape));
  const bool moves =
      !array.has_channels_last && axis < std::ssize(array.shape) && array.shape[axis] == channels;
  const std::size_t rank =
      dimensions(tuned.image.type) + (has_layers(tuned.image.type) || is_cube(tuned.image.type));
  for (ArraySides* sides : {&array.shape, &array.strides_bytes}) {
    if (moves) std::rotate(sides->begin() + axis, sides->begin() + axis + 1, sides->end());
  }
  if (channels == 1 && array.shape.size() > rank && array.shape.back() == 1) {
    array.shape.pop_back();
    array.strides_bytes.pop_back();
  }
  // PyTorch puts a batch of one in front.
  while (array.shape.size() > rank + (channels > 1) && array.shape.front() == 1) {
    array.shape.erase(array.shape.begin());
    array.strides_bytes.erase(array.strides_bytes.begin());
  }
  return array;
}

[[noreturn]] void refuse_image_shape(const Input& tuned, const ArrayView& array) {
  const ImageType type = tuned.image.type;
  std::vector<std::string> axes;
  if (is_cube(type)) axes.emplace_back(has_layers(type) ? "6 * cubes" : "6");
  if (!is_cube(type) && has_slices(type)) axes.emplace_back(has_layers(type) ? "layers" : "depth");
  if (dimensions(type) > 1) axes.emplace_back(is_cube(type) ? "side" : "height");
  axes.emplace_back(is_cube(type) ? "side" : "width");
  if (const int channels = elements_in_block(tuned.image.format); channels > 1)
    axes.push_back(std::to_string(channels));
  throw InputError(fmt::format(
      "{}: has shape {}, but it was tuned as a {} image of {}; give ({}), with sides up to 2^29",
      tuned.name, numpy_shape(array.shape), name_of(type), to_string(tuned.image.format),
      fmt::join(axes, ", ")));
}

/// Blocks are taken to be full, unless a file says otherwise or they are as many as were tuned.
Extent extent_of_blocks(const Image& tuned, const ArrayView& array, Extent blocks) {
  const Extent tuned_blocks = box_of_blocks(tuned.format, tuned.extent);
  const bool is_as_tuned = blocks[0] == tuned_blocks[0] && blocks[1] == tuned_blocks[1];
  for (int axis = 0; axis < 2; ++axis)
    blocks[axis] = array.texels[axis] != 0 ? array.texels[axis]
                   : is_as_tuned           ? tuned.extent[axis]
                                           : 4 * blocks[axis];
  return blocks;
}

void fit_levels(const Input& tuned, const NamedArrays& arrays, Input& input) {
  const int most = full_levels(input.image.extent);
  const bool was_full =
      tuned.image.levels > 1 && tuned.image.levels == full_levels(tuned.image.extent);
  input.image.levels = was_full ? most : std::min(tuned.image.levels, most);
  int given = 1;
  for (; arrays.contains(level_name(input.name, given)); ++given) {
    const std::string name = level_name(input.name, given);
    if (tuned.image.levels == 1 || given >= most) {
      throw InputError(fmt::format("{}: {}; give fewer mip levels", name,
                                   given >= most ? "the level before it is a single texel"
                                                 : "the image was tuned with one level"));
    }
    const Extent box = box_of_blocks(input.image.format, level_box(input.image, given));
    const ArraySides wanted =
        squeezed({box[2], box[1], box[0], elements_in_block(input.image.format)});
    if (squeezed(arrays.at(name).shape) == wanted) continue;
    throw InputError(fmt::format("{}: has shape {}; give {}, since each mip level halves", name,
                                 numpy_shape(arrays.at(name).shape), numpy_shape(wanted)));
  }
  if (given == 1 && input.image.levels > 1 && traits(input.image.format.scalar).is_compressed())
    throw InputError(
        input.name +
        ": it was tuned with mip levels, and compressed ones can't be built; give them all");
  if (given == 1) return;
  input.image.levels = given;
  input.data.resize(given);  // An input with a file for each level has none built.
}

/// The tables of a call take the place of all those that the spec named.
TableShapes take_tables(const Call& call, Pattern& pattern) {
  TableShapes shapes;
  const auto& parameters = find_pattern(pattern.name)->parameters;
  for (const PatternParameter& parameter : parameters) {
    if (const auto given = call.arrays.find(parameter.name);
        parameter.kind == PatternParameter::Kind::file && given != call.arrays.end())
      shapes[parameter.name] = given->second.shape;
  }
  for (const PatternParameter& parameter : parameters) {
    if (parameter.kind != PatternParameter::Kind::file || shapes.empty()) continue;
    pattern.parameters[parameter.name] = shapes.contains(parameter.name) ? "the array" : "";
  }
  return shapes;
}

bool has_own_coordinates(const Pattern& pattern) {
  return pattern.name == "remap" ? !pattern.text("map").empty() || !pattern.text("map_x").empty()
                                 : pattern.name == "trace" && !pattern.text("coordinates").empty();
}

Extent following_box(const Problem& tuned, const Problem& problem, const TableShapes& tables) {
  const Extent before = level_box(tuned.inputs[0].image);
  const Extent now = level_box(problem.inputs[0].image);
  Extent box = tuned.output.box;
  if (!problem.kernel && has_own_coordinates(problem.pattern)) {
    const Extent implied = tables.empty() ? box : default_output_box(problem, tables);
    // A trace is a list, which a spec may lay out as a box of the same volume.
    if (problem.pattern.name != "trace" || volume(implied) != volume(box)) box = implied;
    const bool shares_map = tables.empty() && problem.pattern.name == "remap";
    if (shares_map && has_layers(tuned.inputs[0].image.type) && box[2] == before[2])
      box[2] = now[2];
    return box;
  }
  if (box == default_output_box(tuned, {})) return default_output_box(problem, {});
  for (int axis = 0; axis < 3; ++axis) {
    if (box[axis] == before[axis]) box[axis] = now[axis];
  }
  return box;
}

void take_output_extent(const ArraySides& sides, Extent& box) {
  const auto is_bad = [](std::int64_t side) { return side < 1 || side > longest_side; };
  if (sides.size() <= 3 && std::ranges::none_of(sides, is_bad)) {
    std::ranges::copy(sides, box.begin());
    if (1.0 * box[0] * box[1] * box[2] < 0x1p48) return;
  }
  throw InputError(fmt::format(
      "the output's extent {} is not possible; give up to three sides from 1 to 2^29, width first",
      fmt::join(sides, "x")));
}

}  // namespace

std::int64_t lead_bytes(const ArrayView& array) {
  constexpr std::uintptr_t texture_alignment_bytes = 512;
  const auto address = reinterpret_cast<std::uintptr_t>(array.memory().data());
  return array.on_device() ? static_cast<std::int64_t>(address % texture_alignment_bytes) : 0;
}

Input fitted_input(const Input& tuned, const NamedArrays& arrays) {
  const ArrayView& given = arrays.at(tuned.name);
  const ArrayView array = in_image_order(tuned, given);
  const ImageType type = tuned.image.type;
  const auto shape = image_shape(type, array.shape, array_axes(type, array.shape));
  if (!shape || std::max(shape->channels, 1) != elements_in_block(tuned.image.format) ||
      (is_cube(type) && shape->extent[0] != shape->extent[1]) ||
      std::ranges::max(array.shape) > longest_side)
    refuse_image_shape(tuned, given);

  Input input{.name = tuned.name,
              .image = {type, shape->extent, shape->layers, 1, tuned.image.format},
              .sampler = tuned.sampler,
              .has_holes = tuned.has_holes};
  if (traits(tuned.image.format.scalar).is_compressed())
    input.image.extent = extent_of_blocks(tuned.image, given, shape->extent);
  input.image.offset = lead_bytes(array) + (array.data - array.memory().data());
  if (!array.is_dense()) input.image.strides = array.strides_bytes;
  with_error_prefix(input.name, [&] { return source_layout(input.image); });
  fit_levels(tuned, arrays, input);
  return input;
}

Problem fitted_problem(const Problem& tuned, const Call& call) {
  Problem problem = tuned;
  problem.source = Source::device;
  for (Input& input : problem.inputs) {
    if (!tuned.kernel || tuned.kernel->reads_inputs()) input = fitted_input(input, call.arrays);
  }
  const TableShapes tables = problem.kernel ? TableShapes{} : take_tables(call, problem.pattern);
  problem.output.box = following_box(tuned, problem, tables);
  take_output_extent(call.output_extent, problem.output.box);
  if (!tables.empty()) check_pattern(problem, tables);
  check_kernel(problem);
  if (problem.kernel) fit_arguments(tuned, call, problem);
  // As in an emitted header, other sizes get the general kernel, and so cost no compile each.
  problem.fixed_sizes &=
      problem.output == tuned.output &&
      std::ranges::equal(problem.inputs, tuned.inputs, {}, &Input::image, &Input::image);
  return problem;
}

ArraySides output_shape(const Problem& tuned, const Extent& box, Format format) {
  const Image& image = tuned.inputs[0].image;
  const bool is_like_image = tuned.output.box == level_box(image);
  ArraySides shape;
  if (box[2] > 1 || tuned.output.box[2] > 1 || (is_like_image && has_slices(image.type)))
    shape.push_back(box[2]);
  if (box[1] > 1 || tuned.output.box[1] > 1 || (is_like_image && dimensions(image.type) > 1))
    shape.push_back(box[1]);
  shape.push_back(box[0]);
  if (stored_words(format) > 1) shape.push_back(stored_words(format));
  return shape;
}

}  // namespace textune
