#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "spec/foreign_names.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

/// One channel, as NumPy, C, OpenCL and the CUDA driver name it.
std::optional<Scalar> scalar_named(std::string_view name) {
  using enum Scalar;
  if (const auto own = from_name<Scalar>(name)) return own;
  // clang-format off
  return find_foreign<Scalar>(name, {
      {"uint8", u8}, {"uchar", u8}, {"unsignedchar", u8}, {"unsignedint8", u8},
      {"int8", i8}, {"char", i8}, {"signedint8", i8}, {"s8", i8},
      {"uint16", u16}, {"ushort", u16}, {"unsignedshort", u16}, {"unsignedint16", u16},
      {"int16", i16}, {"short", i16}, {"signedint16", i16}, {"s16", i16},
      {"uint32", u32}, {"uint", u32}, {"unsignedint", u32}, {"unsignedint32", u32},
      {"int32", i32}, {"int", i32}, {"signedint32", i32}, {"s32", i32},
      {"unormint8", unorm8}, {"unormint16", unorm16},
      {"snormint8", snorm8}, {"snormint16", snorm16},
      {"float16", f16}, {"half", f16}, {"halffloat", f16}, {"fp16", f16},
      {"float32", f32}, {"float", f32}, {"single", f32}, {"fp32", f32},
      {"float64", f64}, {"double", f64}, {"fp64", f64},
      {"unormint1010102", rgb10a2},
      {"r11g11b10f", rg11b10f}, {"r11g11b10float", rg11b10f}, {"r11fg11fb10f", rg11b10f},
      {"r9g9b9e5", rgb9e5}});
  // clang-format on
}

/// uchar4, float3, half2
std::optional<Format> vector_type_named(std::string_view name) {
  if (name.size() < 4 || name.back() < '1' || name.back() > '4') return std::nullopt;
  const std::string_view element = name.substr(0, name.size() - 1);
  if (element.find_first_of("0123456789") != std::string::npos) return std::nullopt;
  const auto scalar = scalar_named(element);
  return scalar ? std::optional(Format{*scalar, name.back() - '0'}) : std::nullopt;
}

/// rgba8, rg16f, r32ui
std::optional<Format> graphics_format_named(std::string_view name) {
  using enum Scalar;
  const std::string_view channels = name.substr(0, name.find_first_of("0123456789"));
  if (channels.empty() || !std::string_view("rgba").starts_with(channels)) return std::nullopt;
  // clang-format off
  const auto scalar = find_foreign<Scalar>(name.substr(channels.size()), {
      {"8", unorm8}, {"8unorm", unorm8}, {"8snorm", snorm8}, {"8ui", u8}, {"8i", i8},
      {"16", unorm16}, {"16unorm", unorm16}, {"16snorm", snorm16}, {"16ui", u16}, {"16i", i16},
      {"32ui", u32}, {"32i", i32}, {"16f", f16}, {"32f", f32}});
  // clang-format on
  return scalar ? std::optional(Format{*scalar, static_cast<int>(channels.size())}) : std::nullopt;
}

/// bc7_srgb, BC4_SNORM, DXT5, UnsignedBlockCompressed6H. The name is in small letters, without its
/// underscores.
std::optional<Scalar> compressed_named(std::string name) {
  const auto takes = [&](std::string_view word) {
    const std::size_t at = name.find(word);
    if (at != std::string::npos) name.erase(at, word.size());
    return at != std::string::npos;
  };
  for (const char* silent : {"unsigned", "unorm", "uf16", "ufloat", "rgba"}) takes(silent);
  const bool is_signed = takes("signed") || takes("snorm") || takes("sf16") || takes("sfloat");
  const bool srgb = takes("srgb");
  if (takes("blockcompressed")) name.insert(0, "bc");
  takes("block");
  if (name == "dxt1" || name == "dxt3" || name == "dxt5")
    name = name == "dxt1" ? "bc1" : name == "dxt3" ? "bc2" : "bc3";
  if (!name.starts_with("bc")) return std::nullopt;
  return from_name<Scalar>(name + (is_signed ? "_signed" : "") + (srgb ? "_srgb" : ""));
}

Format format_named(const Field& field) {
  const std::string name =
      without_prefix(field.text(), {"cuadformat", "cudachannelformatkind", "dxgiformat", "vkformat",
                                    "cl", "gl", "np.", "numpy.", "torch."});
  if (const auto scalar = compressed_named(name)) return format_of(*scalar, 1);
  const std::string element = name.substr(0, name.find('x'));
  const std::string count = name.substr(element.size());
  if (const auto scalar = scalar_named(element)) {
    if (const auto format = parse_format(std::string(name_of(*scalar)) + count)) return *format;
    field.fail(fmt::format("{} has no such channel count; {}", field.shown(),
                           traits(*scalar).is_packed()
                               ? fmt::format("{} has its own, so write it bare", name_of(*scalar))
                               : fmt::format("use x1 to x{}", max_channels)));
  }
  if (const auto format = vector_type_named(name)) return *format;
  if (const auto format = graphics_format_named(name)) return *format;
  for (const std::string_view block : {"etc", "eac", "astc"}) {
    if (!name.starts_with(block)) continue;
    field.fail(fmt::format("{} is not supported; of the compressed formats, use bc1 to bc7",
                           field.shown()));
  }
  std::vector<std::string> near;
  for (const std::string_view scalar : names_of(Scalar{}))
    near.push_back(std::string(scalar) + count);
  const std::vector<std::string_view> views(near.begin(), near.end());
  constexpr auto scalars = names_of(Scalar{});
  const std::string way_out = suggestion(name, views);
  field.fail(fmt::format("unknown value {}; {}", field.shown(),
                         way_out.ends_with('?')
                             ? way_out
                             : suggestion("", scalars) + ", with x2, x3 or x4 for more channels"));
}

enum class DescriptorKind { unsigned_integer, signed_integer, floating, unorm, snorm };
constexpr auto names_of(DescriptorKind) {
  return std::to_array<std::string_view>({"unsigned", "signed", "float", "unorm", "snorm"});
}

Scalar descriptor_scalar(const Field& field, DescriptorKind kind, std::int64_t bits) {
  constexpr auto letters = std::to_array<std::string_view>({"u", "i", "f", "unorm", "snorm"});
  constexpr auto widths = std::to_array<std::string_view>(
      {"8, 16 or 32", "8, 16 or 32", "16, 32 or 64", "8 or 16", "8 or 16"});
  const auto row = static_cast<std::size_t>(kind);
  if (const auto scalar = from_name<Scalar>(fmt::format("{}{}", letters[row], bits)))
    return *scalar;
  field.fail(fmt::format("no {} channel has {} bits; use {}", name_of(kind), bits, widths[row]));
}

/// As cudaChannelFormatDesc. Its integers are read as integers, which is CUDA's default too.
Format format_described(const Field& field) {
  field.allow_keys({"x", "y", "z", "w", "f"});
  std::array<std::int64_t, 4> bits{field.require("x").integer(0, 64)};
  for (std::size_t i = 1; i < 4; ++i) {
    if (const Field* given = field.find(std::string(1, "xyzw"[i]))) bits[i] = given->integer(0, 64);
  }
  const auto kind = read_named<DescriptorKind>(
      field.require("f"), {"cudachannelformatkind", "hipchannelformatkind"}, {});
  const bool is_unsigned =
      kind == DescriptorKind::unsigned_integer || kind == DescriptorKind::unorm;
  for (const Scalar scalar : all_of<Scalar>()) {
    const ScalarTraits& type = traits(scalar);
    if (type.is_packed() && !type.is_compressed() && scalar != Scalar::rgb9e5 &&
        std::ranges::equal(type.bits, bits) &&
        is_unsigned == (type.kind == ChannelKind::unsigned_integer))
      return format_of(scalar, 1);
  }

  const auto channels = std::ranges::find(bits, 0) - bits.begin();
  const std::string given = fmt::format("bits {}", fmt::join(bits, ", "));
  if (channels == 0 || std::ranges::count(bits, 0) != 4 - channels) {
    field.fail(given + " leave a gap or no channel; fill x, y, z and w in that order");
  }
  if (std::ranges::count(bits, bits[0]) != channels) {
    field.fail(given + " differ; give every channel the same size, or use unsigned 10, 10, 10, 2");
  }
  return {descriptor_scalar(field, kind, bits[0]), static_cast<int>(channels)};
}

}  // namespace

SettingValue read_format(const Field& field) {
  return field.kind == Field::Kind::object ? format_described(field) : format_named(field);
}

}  // namespace textune
