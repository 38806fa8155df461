#include "io/problem_data.hpp"

#include <algorithm>

#include "io/data/texels.hpp"
#include "io/input_file.hpp"
#include "model/array_shape.hpp"
#include "model/fingerprint.hpp"
#include "model/source_layout.hpp"

namespace textune {
namespace {

using Shape = std::vector<std::int64_t>;

/// 64-bit integers are narrowed to 32, which loading checks.
Scalar natural_scalar(const FileArray& array) {
  for (const Scalar scalar : all_of<Scalar>()) {
    const ScalarTraits& type = traits(scalar);
    const int bytes = array.kind == ChannelKind::floating ? array.element_bytes
                                                          : std::min(array.element_bytes, 4);
    if (type.kind == array.kind && type.bytes == bytes && type.normalized == (array.white != 0)) {
      return scalar;
    }
  }
  return Scalar::f32;
}

std::optional<ImageShape> shape_as_image(const FileArray& array, std::optional<ImageType> type) {
  using enum ArrayAxis;
  if (!array.is_picture) {
    const ImageType chosen = type.value_or(guess_image_type(array.shape));
    return image_shape(chosen, array.shape, array_axes(chosen, array.shape));
  }
  const ImageType chosen = type.value_or(array.shape[0] > 1 ? ImageType::d3 : ImageType::d2);
  const bool rows_are_layers = chosen == ImageType::d1_array && array.shape[0] == 1;
  return image_shape(
      chosen, array.shape,
      rows_are_layers ? std::array{y, slice, x, channel} : std::array{slice, y, x, channel});
}

/// The channels in each of the array's texels. Throws unless it has the level's shape.
int channels_in(const FileArray& array, const Image& image, int level,
                const std::filesystem::path& file) {
  const Extent box = level_box(image, level);
  Shape found = array.shape;
  const Shape wanted = squeezed({box[2], box[1], box[0]});
  const Shape by_cube = squeezed({image.layers, 6, box[1], box[0]});
  const auto fits = [&] {
    return squeezed(found) == wanted || (is_cube(image.type) && squeezed(found) == by_cube);
  };
  if (!array.is_picture && fits()) return 1;
  if (!found.empty() && found.back() <= max_channels) {
    found.pop_back();
    if (fits()) return static_cast<int>(array.shape.back());
  }
  throw file_error(
      file,
      "has the shape {}, but level {} of the image needs {} and its channels, with the width last; "
      "leave image.extent out, or make them agree",
      numpy_shape(squeezed(array.shape)), level, numpy_shape(wanted));
}

/// Only level 0 lies in the user's layout.
Image raw_level(const Image& image, int level) {
  if (level == 0) return image;
  return {.type = ImageType::d3, .extent = level_box(image, level), .format = image.format};
}

Bytes load_level(const std::filesystem::path& file, const Image& image, int level) {
  std::optional<FileArray> array = read_array(file, ReadPart::all);
  if (!array) return read_raw_texels(file, raw_level(image, level));
  const int channels = channels_in(*array, image, level, file);
  return convert_texels(std::move(*array), channels, image.format, file);
}

void check_level_count(const Input& input) {
  if (input.data.size() <= 1 || std::ssize(input.data) == input.image.levels) return;
  throw InputError(fmt::format(
      "data: {} files are given for {} mip levels; give one for each level, or level 0 alone",
      input.data.size(), input.image.levels));
}

FileArray read_table_array(const std::filesystem::path& file, ReadPart part) {
  std::optional<FileArray> array = read_array(file, part);
  if (!array || array->is_picture) {
    throw file_error(file, "is not a table of numbers; give a .npy or .csv file");
  }
  return std::move(*array);
}

}  // namespace

std::optional<DataDescription> describe_data(const std::filesystem::path& file,
                                             std::optional<ImageType> type) {
  const std::optional<FileArray> array = read_array(file, ReadPart::header);
  if (!array) return std::nullopt;
  const std::optional<ImageShape> shape = shape_as_image(*array, type);
  if (!shape) {
    throw file_error(file,
                     "its shape {} does not make {} image; the axes are layer or depth, row, "
                     "column, and at most {} channels; reshape it, or change image.type",
                     numpy_shape(array->shape), type ? fmt::format("a {}", name_of(*type)) : "an",
                     max_channels);
  }
  return DataDescription{shape->type, shape->extent, shape->layers,
                         Format{natural_scalar(*array), std::max(shape->channels, 1)}};
}

std::uint64_t texels_fingerprint(const Input& input) {
  const Image& image = input.image;
  return Fingerprint()
      .add(input.data, input.file_per, input.channel_axis, image.type, image.extent, image.layers,
           image.levels, image.format.scalar, image.format.channels, image.row_pitch,
           image.slice_pitch, image.offset, image.strides, image.layout)
      .value();
}

void check_data(const Input& input) {
  check_level_count(input);
  for (int level = 0; level < std::ssize(input.data); ++level) {
    const std::filesystem::path file = input.data[level];
    if (const auto array = read_array(file, ReadPart::header)) {
      // With no elements to convert, this checks the channels alone.
      convert_texels(*array, channels_in(*array, input.image, level, file), input.image.format,
                     file);
    } else {
      check_raw_size(file, raw_level(input.image, level));
    }
  }
}

HostImage load_input(const Input& input, std::uint64_t seed) {
  check_host_memory(source_layout(input.image).size_bytes, "image.extent");
  check_level_count(input);
  HostImage host{.image = input.image};
  if (input.data.empty()) {
    host.levels.push_back(random_texels(input.image.format, volume(level_box(input.image)), seed));
  }
  for (int level = 0; level < std::ssize(input.data); ++level) {
    host.levels.push_back(load_level(input.data[level], input.image, level));
  }
  return host;
}

std::vector<std::int64_t> table_shape(const std::filesystem::path& file) {
  return read_table_array(file, ReadPart::header).shape;
}

Table load_table(const std::filesystem::path& file) {
  const FileArray array = read_table_array(file, ReadPart::all);
  const std::size_t count = array.elements.size() / array.element_bytes;
  check_host_memory(static_cast<std::int64_t>(count * sizeof(double)), file.string());
  Table table{array.shape, std::vector<double>(count)};
  for (std::size_t i = 0; i < count; ++i) table.values[i] = element_at(array, i);
  return table;
}

ProblemData load_tables(const Problem& problem) {
  ProblemData data;
  const PatternKind* kind = problem.kernel ? nullptr : find_pattern(problem.pattern.name);
  if (kind == nullptr) return data;
  for (const PatternParameter& parameter : kind->parameters) {
    const auto value = problem.pattern.parameters.find(parameter.name);
    if (parameter.kind != PatternParameter::Kind::file ||
        value == problem.pattern.parameters.end()) {
      continue;
    }
    const auto& file = std::get<std::string>(value->second);
    if (!file.empty()) data.tables[parameter.name] = load_table(file);
  }
  return data;
}

ProblemData load_problem_data(const Problem& problem) {
  ProblemData data = load_tables(problem);
  for (const Input& input : problem.inputs) {
    data.inputs.push_back(load_input(input, problem.seed + (data.inputs.size() << 32)));
  }
  return data;
}

}  // namespace textune
