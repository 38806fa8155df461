#include "spec/input_outline.hpp"

#include <algorithm>

#include "data/input_file.hpp"
#include "model/nd_layout.hpp"
#include "space/problem_meaning.hpp"

namespace textune {
namespace {

/// What the sides and layers that are given say of the type, if anything.
std::optional<ImageType> implied_type(const Settings& given, const PatternKind* pattern) {
  using enum ImageType;
  if (given["image.type"]) return given["image.type"]->as<ImageType>();
  const Extent sides = given_sides(given);
  const bool one_for_all = given.find<std::int64_t>("image.extent") != nullptr;
  const int axes = one_for_all ? 0 : sides[2] != 0 ? 3 : sides[1] != 0 ? 2 : sides[0] != 0 ? 1 : 0;
  if (given.get<std::int64_t>("image.layers", 1) > 1) return axes == 1 ? d1_array : d2_array;
  if (axes == 0) return std::nullopt;
  // Files and layouts have a say in whether there are layers.
  if (pattern != nullptr && !given["data"] && !given["image.layout"]) {
    const ImageType usual = pattern->image_types.front();
    if (dimensions(usual) == axes) return usual;
  }
  return std::array{d1, d2, d3}[axes - 1];
}

ImageHints hints_from(const Settings& given, const PatternKind* pattern,
                      std::optional<ImageType> type) {
  ImageHints hints{.type = type,
                   .sides = given_sides(given),
                   .layers = given.get<std::int64_t>("image.layers", 0)};
  if (pattern != nullptr) hints.readable = pattern->image_types;
  if (const auto* side = given.find<std::int64_t>("image.extent")) hints.sides[0] = *side;
  if (const Format* format = given.find<Format>("image.format")) hints.channels = format->channels;
  if (given["image.channel_axis"]) hints.channel_axis = given["image.channel_axis"]->as<int>();
  if (const auto* text = given.find<LayoutText>("image.layout")) {
    try {
      const ImageShape laid = read_nd_layout(text->shortest, type).shape;
      hints.sides[0] = laid.extent[0];
      hints.slices = level_box({laid.type, laid.extent, laid.layers})[2];
      if (laid.channels != 0) hints.channels = laid.channels;
    } catch (const InputError&) {
      return hints;  // The layout is checked once the type is known.
    }
  }
  return hints;
}

FilePer files_per(const Settings& given, const std::vector<std::string>& data, SpecFiles* files) {
  const Setting* named = given["image.file_per"];
  const bool is_chain = named != nullptr && named->as<FilePer>() == FilePer::chain;
  if (data.size() <= 1) return is_chain && !data.empty() ? FilePer::chain : FilePer::level;
  if (named != nullptr) return named->as<FilePer>();
  const bool is_flat = given["image.type"] && !has_slices(given["image.type"]->as<ImageType>());
  return files == nullptr || is_flat ? FilePer::level : files->file_per(data);
}

/// The type of an image whose files are its slices.
ImageType stacked_type(const ImageHints& hints, bool of_rows) {
  if (hints.type && has_slices(*hints.type)) return *hints.type;
  if (of_rows) return ImageType::d1_array;
  const bool reads_volumes =
      hints.readable.empty() || std::ranges::count(hints.readable, ImageType::d3) > 0;
  return reads_volumes ? ImageType::d3 : ImageType::d2_array;
}

/// Raw slices give their count alone, and leave the other sides to the spec.
DataDescription stack_description(const Settings& given, const ImageHints& hints,
                                  const std::vector<std::string>& data, SpecFiles& files) {
  ImageHints one = hints;
  one.readable = {};
  one.layers = one.slices = one.sides[2] = 0;
  one.type = hints.type && dimensions(*hints.type) == 1 ? ImageType::d1 : ImageType::d2;
  DataDescription stack = files.describe(data.front(), one).value_or(DataDescription{*one.type});
  if (stack.channel_axis && hints.channels == 0 && !hints.channel_axis) {
    given["data"]->field.fail(fmt::format(
        "{} could hold several slices, or one with its channels first; give a file for each slice, "
        "or --channel-axis {} (image.channel_axis)",
        data.front(), *stack.channel_axis));
  }
  stack.type = stacked_type(hints, one.type == ImageType::d1);
  const std::int64_t count = std::ssize(data);
  if (stack.type == ImageType::d3) stack.extent[2] = count;
  if (has_layers(stack.type)) stack.layers = is_cube(stack.type) ? ceil_div(count, 6) : count;
  return stack;
}

/// A guess, where a layout gives only the size of its elements.
Format format_of_size(std::int64_t bytes, int channels) {
  if (channels == 0 && bytes == 3) return {Scalar::unorm8, 3};
  if (channels == 0 && (bytes == 12 || bytes == 16))
    return {Scalar::f32, static_cast<int>(bytes / 4)};
  Format format{Scalar::f32, std::max(channels, 1)};
  if (bytes == 1 || bytes == 2) format.scalar = bytes == 1 ? Scalar::unorm8 : Scalar::unorm16;
  if (bytes == 8) format.scalar = Scalar::f64;
  return format;
}

DataDescription layout_description(const Setting& given, std::optional<ImageType> type) {
  const auto& text = std::get<LayoutText>(given.value);
  const NdLayout layout = with_error_prefix(given.field.place->origin->name,
                                            [&] { return read_nd_layout(text.shortest, type); });
  Format format = format_of_size(layout.array.element_bytes, layout.shape.channels);
  format.scalar = text.element_type.value_or(format.scalar);
  return {layout.shape.type, layout.shape.extent, layout.shape.layers, format};
}

/// The sampler's flags say how 8 and 16 bits are read, which here is part of the format.
Scalar read_as(Scalar scalar, const Settings& given) {
  using enum Scalar;
  constexpr auto readings = std::to_array<std::pair<Scalar, Scalar>>(
      {{u8, unorm8}, {i8, snorm8}, {u16, unorm16}, {i16, snorm16}});
  if (const Setting* as_integer = given["sampler.read_as_integer"]) {
    for (const auto& [integer, normalized] : readings) {
      if (scalar == integer || scalar == normalized) {
        scalar = as_integer->as<bool>() ? integer : normalized;
      }
    }
  }
  if (given.get("sampler.srgb", false) && scalar == u8) return srgb8;
  return with_srgb(scalar, given.get("sampler.srgb", is_srgb(scalar)));
}

}  // namespace

Extent given_sides(const Settings& given) {
  Extent sides{};
  if (const auto* list = given.find<std::vector<std::int64_t>>("image.extent")) {
    std::ranges::copy(*list, sides.begin());
  }
  return {given.get("image.width", sides[0]), given.get("image.height", sides[1]),
          given.get("image.depth", sides[2])};
}

bool outline_image(const Settings& given, const PatternKind* pattern,
                   std::optional<ImageType> type_read, SpecFiles* files, Input& input) {
  input.name = given.get<std::string>("inputs.name", "image");
  input.data = given.get<std::vector<std::string>>("data", {});
  const std::optional<ImageType> type =
      type_read && !given["image.type"] ? type_read : implied_type(given, pattern);
  std::optional<DataDescription> described;
  input.file_per = files_per(given, input.data, files);
  input.channel_axis.reset();
  if (files == nullptr && given["image.channel_axis"]) {
    input.channel_axis = given["image.channel_axis"]->field.integer(0, 7);
  }
  if (files != nullptr && !input.data.empty()) {
    const ImageHints hints = hints_from(given, pattern, type);
    described = input.file_per == FilePer::slice
                    ? stack_description(given, hints, input.data, *files)
                    : files->describe(input.data.front(), hints);
    if (described) input.channel_axis = described->channel_axis;
    for (std::string& path : input.data) path = files->marked(path);
  }
  if (!described && given["image.layout"])
    described = layout_description(*given["image.layout"], type);

  Image& image = input.image;
  const ImageType usual = pattern != nullptr ? pattern->image_types.front() : ImageType::d2;
  image.type = described ? described->type : type.value_or(usual);
  image.layers = given.get("image.layers", described ? described->layers : 0);
  image.levels = described && input.data.size() == 1 ? described->levels : 1;
  if (image.levels > 1 && !given["image.file_per"]) input.file_per = FilePer::chain;
  image.format = given.get("image.format", described ? described->format : Format{});
  image.format.scalar = read_as(image.format.scalar, given);
  given.fill_members(image);
  image.strides = given.get<std::vector<std::int64_t>>("image.strides", {});
  image.layout = given.get<LayoutText>("image.layout", {}).shortest;

  image.extent = described ? described->extent : Extent{1, 1, 1};
  const auto* every_side = given.find<std::int64_t>("image.extent");
  if (every_side) std::fill_n(image.extent.begin(), dimensions(image.type), *every_side);
  const Extent sides = given_sides(given);
  if (is_cube(image.type) && sides[0] != 0) image.extent[1] = sides[0];
  for (std::size_t i = 0; i < 3; ++i) {
    if (sides[i] != 0) image.extent[i] = sides[i];
  }
  return described || every_side || sides != Extent{};
}

Sampler outline_sampler(const Settings& given, ImageType type) {
  Sampler sampler;
  given.fill_members(sampler);
  repeat_last_axis(sampler, type);
  return sampler;
}

}  // namespace textune
