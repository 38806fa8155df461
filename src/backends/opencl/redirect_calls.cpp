#include "backends/opencl/redirect_calls.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

namespace textune::opencl {
namespace {

constexpr std::string_view inlined = "static inline __attribute__((always_inline, overloadable))";

const std::map<std::string_view, std::string_view>& read_results() {
  static const std::map<std::string_view, std::string_view> types{{"read_imagef", "float"},
                                                                  {"read_imageh", "half"},
                                                                  {"read_imagei", "int"},
                                                                  {"read_imageui", "uint"}};
  return types;
}

std::string channel_of(const RedirectedImage& input, std::string_view type, int channel) {
  const Format format = input.image.format;
  if (channel >= format.channels) return fmt::format("({}){}", type, channel == 3 ? 1 : 0);
  const std::string value = fmt::format("tt_value.c[{}]", channel);
  if (!type.ends_with("int")) return fmt::format("({}){}", type, value);
  const bool is_signed = traits(format.scalar).kind != ChannelKind::unsigned_integer;
  const bool is_wide = traits(format.scalar).bytes == 4;
  // A CPU converts to a signed integer in one instruction, and to an unsigned one in several.
  const std::string_view exact = is_signed || !is_wide ? "int" : "uint";
  return input.rounds ? fmt::format("({})convert_{}_sat_rte({})", type, exact, value)
                      : fmt::format("({})({}){}", type, exact, value);
}

/// `number` is the type of a coordinate: int or float.
std::string read_function(std::string_view type, const std::string& name,
                          const RedirectedImage& input, std::string_view number) {
  const ImageType image = input.image.type;
  const int axes = dimensions(image);
  const int count = axes + (has_layers(image) ? 1 : 0);
  const bool is_texel = number == "int";
  const auto component = [&](int i) { return count == 1 ? "tt_at" : fmt::format("tt_at.s{}", i); };
  std::array<std::string, 4> at{"0", "0", "0", "0"};
  for (int axis = 0; axis < axes; ++axis) at[axis] = component(axis);
  // The sampler clamps the layer.
  if (has_layers(image))
    at[3] = is_texel ? component(axes) : fmt::format("convert_int_sat_rte({})", component(axes));
  std::array<std::string, 4> channels;
  for (int channel = 0; channel < 4; ++channel)
    channels[channel] = channel_of(input, type, channel);
  return fmt::format(
      "{0} {1}4 {2}({3}PARAMETERS, {4}{5} tt_at) {{\n"
      "  const {3}Value tt_value = {3}{6}({3}ARGUMENTS, {7});\n  return ({1}4)({8});\n}}\n",
      inlined, type, name, input.prefix, number,
      count == 1   ? ""
      : count == 2 ? "2"
                   : "4",
      is_texel ? "fetch_texel" : "fetch_at", fmt::join(at, ", "), fmt::join(channels, ", "));
}

std::string channel_data_type(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  if (type.is_packed()) return "CLK_UNORM_INT_101010";
  if (type.kind == ChannelKind::floating) return type.bytes == 2 ? "CLK_HALF_FLOAT" : "CLK_FLOAT";
  const bool is_signed = type.kind == ChannelKind::signed_integer;
  return fmt::format(
      "CLK_{}_INT{}",
      type.normalized ? (is_signed ? "SNORM" : "UNORM") : (is_signed ? "SIGNED" : "UNSIGNED"),
      8 * type.bytes);
}

struct ImageQuery {
  std::string_view type;
  std::string value;
};

std::map<std::string_view, ImageQuery> queries_of(const RedirectedImage& input) {
  std::array<std::string, 3> sides;
  for (int axis = 0; axis < 3; ++axis)
    sides[axis] = fmt::format("{0}extent_along({0}ARGUMENTS, {1})", input.prefix, axis);
  const Format format = input.image.format;
  return {{"get_image_width", {"int", sides[0]}},
          {"get_image_height", {"int", sides[1]}},
          {"get_image_depth", {"int", sides[2]}},
          {"get_image_dim",
           input.image.type == ImageType::d3
               ? ImageQuery{"int4", fmt::format("(int4)({}, 0)", fmt::join(sides, ", "))}
               : ImageQuery{"int2", fmt::format("(int2)({}, {})", sides[0], sides[1])}},
          {"get_image_array_size",
           {"size_t", fmt::format("{0}layer_count({0}ARGUMENTS)", input.prefix)}},
          {"get_image_channel_data_type", {"int", channel_data_type(format)}},
          {"get_image_channel_order",
           {"int", format.channels == 1   ? "CLK_R"
                   : format.channels == 2 ? "CLK_RG"
                                          : "CLK_RGBA"}}};
}

}  // namespace

bool is_image_function(std::string_view function) {
  return read_results().contains(function) ||
         (function.starts_with("get_image_") && queries_of({}).contains(function));
}

std::string image_function(std::string_view function, const std::string& name,
                           const RedirectedImage& input, bool has_sampler) {
  if (const auto read = read_results().find(function); read != read_results().end()) {
    // The compiler chooses between the two by the type of the coordinate, as it does for its own.
    return read_function(read->second, name, input, "int") +
           (has_sampler ? read_function(read->second, name, input, "float") : "");
  }
  const ImageQuery query = queries_of(input).at(function);
  return fmt::format("{} {} {}({}PARAMETERS) {{ return {}; }}\n", inlined, query.type, name,
                     input.prefix, query.value);
}

}  // namespace textune::opencl
