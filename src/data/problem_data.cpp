#include "data/problem_data.hpp"

#include <algorithm>

#include "data/csv.hpp"
#include "data/input_file.hpp"
#include "data/texels.hpp"
#include "model/array_shape.hpp"
#include "model/fingerprint.hpp"
#include "model/pattern_shapes.hpp"
#include "model/source_layout.hpp"

namespace textune {
namespace {

using Shape = std::vector<std::int64_t>;

/// The texels that one of an input's files holds.
struct FilePart {
  std::filesystem::path file;
  Image image;  ///< Of those texels alone, as a raw file has them.
  int level = 0;
};

FilePart file_part(const Input& input, int index) {
  const Image& image = input.image;
  if (input.file_per == FilePer::slice) {
    const bool pitched = dimensions(image.type) > 1;
    return {input.data[index],
            {.extent = {image.extent[0], image.extent[1], 1},
             .format = image.format,
             .row_pitch = pitched ? image.row_pitch : 0,
             .offset = image.offset}};
  }
  // Only level 0 lies in the user's layout.
  if (index == 0) return {input.data[0], image};
  return {input.data[index],
          {.type = ImageType::d3, .extent = level_box(image, index), .format = image.format},
          index};
}

Shape shape_of_box(const Extent& box) { return squeezed({box[2], box[1], box[0]}); }

std::optional<FileArray> read_part(const FilePart& part, ReadPart what) {
  return read_array(part.file, what, {true, shape_of_box(level_box(part.image))});
}

[[noreturn]] void refuse_part_shape(const FileArray& array, const Input& input,
                                    const FilePart& part) {
  const std::string found = numpy_shape(squeezed(numpy_view_shape(array)));
  const std::string wanted = numpy_shape(shape_of_box(level_box(part.image)));
  if (part.file == input.data.front() && part.level == 0) {
    throw file_error(part.file,
                     "has the shape {}, but the image needs {} and its channels, with the width "
                     "last; leave image.extent and image.layers out, since the file gives them",
                     found, wanted);
  }
  throw file_error(part.file, "has the shape {}, but {} needs {} and its channels; {}", found,
                   part.level > 0 ? fmt::format("mip level {}", part.level) : "a slice", wanted,
                   part.level > 0 ? "list levels that halve, largest first, or slices of one size "
                                    "for an image.type that has slices"
                                  : "list slices of one size");
}

/// The channels in each of the array's texels. Throws unless it has the part's shape.
int channels_in(const FileArray& array, const Input& input, const FilePart& part) {
  const Extent box = level_box(part.image);
  const int parts = array.is_complex ? 2 : 1;
  Shape found = numpy_view_shape(array);
  const Shape by_cube = squeezed({input.image.layers, 6, box[1], box[0]});
  const bool holds_cubes = is_cube(input.image.type) && input.file_per == FilePer::level;
  const auto fits = [&] {
    return squeezed(found) == shape_of_box(box) || (holds_cubes && squeezed(found) == by_cube);
  };
  if (!array.is_picture && fits()) return parts;
  const std::int64_t channels = found.empty() ? max_channels + 1 : found.back();
  if (channels > max_channels / parts) refuse_part_shape(array, input, part);
  found.pop_back();
  if (!fits()) refuse_part_shape(array, input, part);
  return static_cast<int>(channels) * parts;
}

/// With no elements to convert, this checks the shape and the channels alone.
Bytes texels_of(FileArray array, const Input& input, const FilePart& part) {
  if (input.channel_axis) move_channels_last(array, *input.channel_axis, part.file);
  const int channels = channels_in(array, input, part);
  return convert_texels(std::move(array), channels, input.image.format, part.file);
}

/// Takes the texels of one of the upper levels that a texture file holds.
Bytes upper_level_of(FileArray& array, const Input& input, int level) {
  const Extent box = level_box(array.texture.value(), level);
  Bytes elements = std::move(array.upper_levels.at(level - 1));
  FileArray one{
      .shape = {box[2], box[1], box[0], array.shape.back()},
      .kind = array.kind,
      .element_bytes = array.element_bytes,
      .is_picture = true,
      .white = array.white,
      .elements = std::move(elements),
      .texture = Image{.type = ImageType::d3, .extent = box, .format = array.texture->format}};
  const auto channels = static_cast<int>(one.shape.back());
  return convert_texels(std::move(one), channels, input.image.format, input.data.front());
}

/// Refuses mip levels that the files lack, where the device can't build them.
void check_levels_held(const Input& input, const std::optional<FileArray>& first) {
  const Image& image = input.image;
  const bool is_chain = input.file_per == FilePer::chain;
  const std::int64_t held = is_chain && first && first->texture ? first->texture->levels
                            : input.file_per == FilePer::level  ? std::ssize(input.data)
                                                                : 1;
  if (is_chain && first && first->texture &&
      dimensions(first->texture->type) != dimensions(image.type) && image.levels > 1) {
    throw file_error(
        input.data.front(),
        "holds the mip levels of a {} image; leave image.type out, or set image.levels to 1",
        name_of(first->texture->type));
  }
  if (input.builds_levels() || image.levels <= held) return;
  throw file_error(input.data.front(),
                   "holds {} mip level{}, but the image has {}; set image.levels to {}, or {}",
                   held, held == 1 ? "" : "s", image.levels, held,
                   traits(image.format.scalar).is_compressed()
                       ? "write the file with all its levels, since textune is not an encoder"
                       : "set image.file_per to \"level\" to have them built");
}

void check_file_count(const Input& input) {
  const std::int64_t files = std::ssize(input.data);
  if (input.file_per == FilePer::slice) {
    const std::int64_t slices = level_box(input.image)[2];
    if (files == slices) return;
    throw InputError(fmt::format(
        "data: {} files of one size are given, but {} has {} slices; list one for each{}", files,
        image_in_words(input.image.type, input.image.extent, input.image.layers), slices,
        is_cube(input.image.type) ? " face" : ", or leave the depth and the layers out"));
  }
  if (files > 1 && input.file_per == FilePer::chain)
    throw InputError(
        "image.file_per: a chain is one file, and data lists several; leave the key out");
  if (files <= 1 || files == input.image.levels) return;
  throw InputError(
      fmt::format("data: {} files are given for {} mip levels; give one for each level, or leave "
                  "image.levels out",
                  files, input.image.levels));
}

std::string kind_of_numbers(const std::optional<FileArray>& array) {
  if (!array) return "raw bytes";
  if (array->texture) return to_string(array->texture->format);
  return array->white != 0 ? fmt::format("codes up to {}", array->white) : element_name(*array);
}

std::string with_note(std::string line, const FileArray& array) {
  return array.left_out.empty() ? std::move(line) : line + ", without " + array.left_out;
}

std::string input_reading(const Input& input) {
  const Image& image = input.image;
  const std::optional<FileArray> array = read_part(file_part(input, 0), ReadPart::header);
  const auto name = [](const std::filesystem::path& file) { return file.filename().string(); };
  std::string files = name(input.data.front());
  if (input.data.size() > 1) {
    files = fmt::format("{} files, one a {}, from {} to {}", input.data.size(),
                        name_of(input.file_per), files, name(input.data.back()));
  }
  std::string held = kind_of_numbers(array);
  if (array && !array->is_picture) held += " " + numpy_shape(numpy_view_shape(*array));
  if (input.file_per == FilePer::chain && array && array->texture)
    held += fmt::format(" with {} mip levels", array->texture->levels);
  if (input.channel_axis) held += fmt::format(" with the channels on axis {}", *input.channel_axis);
  const std::string line =
      fmt::format("read {}, {}, as {} in {}{}", files, held,
                  image_in_words(image.type, image.extent, image.layers), to_string(image.format),
                  input.has_holes ? ", with NaN or infinite holes" : "");
  return array ? with_note(line, *array) : line;
}

FileArray read_table_array(const std::filesystem::path& file, ReadPart part) {
  std::optional<FileArray> array = read_array(file, part);
  if (!array || array->is_picture) {
    throw file_error(file, "is not a table of numbers; give a .npy or .csv file");
  }
  return std::move(*array);
}

std::string table_reading(const std::filesystem::path& file, const std::string& use) {
  const FileArray array = read_table_array(file, ReadPart::header);
  return with_note(fmt::format("read {}, {} {}, as {}", file.filename().string(),
                               element_name(array), numpy_shape(numpy_view_shape(array)), use),
                   array);
}

/// The files of the pattern's tables, by parameter.
std::map<std::string, std::string> table_files(const Problem& problem) {
  std::map<std::string, std::string> files;
  const PatternKind* kind = problem.kernel ? nullptr : find_pattern(problem.pattern.name);
  if (kind == nullptr) return files;
  for (const PatternParameter& parameter : kind->parameters) {
    if (parameter.kind != PatternParameter::Kind::file) continue;
    const std::string& file = problem.pattern.text(parameter.name);
    if (!file.empty()) files[parameter.name] = file;
  }
  return files;
}

std::string units_in_words(const Problem& problem) {
  const Sampler& sampler = problem.inputs.front().sampler;
  const Pattern& pattern = problem.pattern;
  if (uses_grid_sample_units(pattern)) {
    return fmt::format("from -1 to 1 as grid_sample has them, with align_corners={}",
                       pattern.text("units") == "grid_sample" ? "False" : "True");
  }
  const std::string units = sampler.normalized ? "normalized coordinates" : "texels";
  if (pattern.name == "remap" && pattern.text("mode") == "offsets") return "offsets in " + units;
  return fmt::format("in {}, with the centre of texel 0 at {}{}", units, sampler.centre,
                     sampler.normalized ? " over the size" : "");
}

HostImage random_image(const Input& input, std::uint64_t seed) {
  HostImage host{.image = input.image};
  const Format format = input.image.format;
  for (int level = 0; level < (input.builds_levels() ? 1 : input.image.levels); ++level) {
    const std::int64_t blocks = volume(box_of_blocks(format, level_box(input.image, level)));
    host.levels.push_back(random_texels(format, blocks, seed + (std::uint64_t{1} << 56) * level));
  }
  return host;
}

}  // namespace

std::optional<DataDescription> describe_data(const std::filesystem::path& file,
                                             const ImageHints& hints) {
  Shape shape{hints.layers, hints.sides[2], hints.sides[1], hints.sides[0]};
  std::erase(shape, 0);
  const std::optional<FileArray> array =
      read_array(file, ReadPart::header, {true, squeezed(shape)});
  if (!array) return std::nullopt;
  if (const auto& own = array->texture) {
    DataDescription described{own->type, own->extent, own->layers, own->format, {}, own->levels};
    if (hints.type.value_or(own->type) == own->type) return described;
    const ImageShape image =
        choose_reading(*array, {.type = hints.type, .channel_axis = -1}, file).image;
    described.type = image.type;
    described.extent = image.extent;
    described.layers = image.layers;
    return described;
  }
  const auto [image, channel_axis] = choose_reading(*array, hints, file);
  return DataDescription{image.type, image.extent, image.layers,
                         Format{natural_scalar(*array), image.channels}, channel_axis};
}

FilePer file_per_by_size(const std::filesystem::path& first, const std::filesystem::path& second) {
  const auto size_of = [](const std::filesystem::path& file) {
    // Whether a CSV file has a header may be open yet, but that is the same for all of them.
    if (is_csv_name(file))
      return Shape{static_cast<std::int64_t>(Csv::read(file, Csv::Header::optional).columns())};
    const std::optional<FileArray> array = read_array(file, ReadPart::header);
    if (!array) return Shape{file_bytes(file)};
    return array->is_picture ? Shape(array->shape.begin(), array->shape.end() - 1) : array->shape;
  };
  return size_of(first) == size_of(second) ? FilePer::slice : FilePer::level;
}

void check_slice_order(const std::vector<std::string>& files) {
  const auto after = std::ranges::is_sorted_until(files, precedes_by_number);
  if (files.size() < 10 || after == files.end() || !std::ranges::is_sorted(files)) return;
  throw file_error(*after,
                   "is listed after {}, in the order of the alphabet; list the slices by number, "
                   "or give a pattern such as 'slice*.png', or set image.file_per to \"slice\" to "
                   "keep this order",
                   std::filesystem::path(*(after - 1)).filename().string());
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
  check_file_count(input);
  std::string first_kind;
  for (int index = 0; index < std::ssize(input.data); ++index) {
    const FilePart part = file_part(input, index);
    std::optional<FileArray> array = read_part(part, ReadPart::header);
    // A file that is cut short must be refused now, and not by a worker.
    if (array && array->is_deflated) read_part(part, ReadPart::all);
    const std::string kind = kind_of_numbers(array);
    if (index == 0) first_kind = kind;
    if (index == 0) check_levels_held(input, array);
    if (input.file_per == FilePer::slice && kind != first_kind) {
      throw file_error(part.file,
                       "holds {}, but the first slice holds {}; save all slices in one type", kind,
                       first_kind);
    }
    if (array) {
      texels_of(std::move(*array), input, part);
    } else {
      check_raw_size(part.file, part.image);
    }
  }
}

std::vector<std::string> data_readings(const Problem& problem) {
  std::vector<std::string> lines;
  for (const Input& input : problem.inputs) {
    if (!input.data.empty()) lines.push_back(input_reading(input));
  }
  for (const auto& [name, file] : table_files(problem)) {
    lines.push_back(
        table_reading(file, fmt::format("pattern.{}, {}", name, units_in_words(problem))));
  }
  if (!problem.kernel) return lines;
  for (const KernelArgument* argument : problem.kernel->leaves()) {
    if (argument->data.empty()) continue;
    lines.push_back(
        table_reading(argument->data,
                      fmt::format("the argument {} in {}", argument->name, argument->type_name())));
  }
  return lines;
}

HostImage load_input(const Input& input, std::uint64_t seed) {
  check_host_memory(source_layout(input.image).size_bytes, "image.extent");
  check_file_count(input);
  if (input.data.empty()) return random_image(input, seed);
  HostImage host{.image = input.image};
  for (int index = 0; index < std::ssize(input.data); ++index) {
    const FilePart part = file_part(input, index);
    std::optional<FileArray> array = read_part(part, ReadPart::all);
    if (index == 0) check_levels_held(input, array);
    std::vector<Bytes> upper_levels;
    for (int level = 1; input.file_per == FilePer::chain && level < input.image.levels; ++level)
      upper_levels.push_back(upper_level_of(array.value(), input, level));
    Bytes texels =
        array ? texels_of(std::move(*array), input, part) : read_raw_texels(part.file, part.image);
    if (index == 0 || part.level > 0) {
      host.levels.push_back(std::move(texels));
      std::ranges::move(upper_levels, std::back_inserter(host.levels));
    } else {
      host.levels[0].reserve(texels.size() * input.data.size());
      host.levels[0].insert(host.levels[0].end(), texels.begin(), texels.end());
    }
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
  for (const auto& [name, file] : table_files(problem)) data.tables[name] = load_table(file);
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
