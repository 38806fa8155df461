// Reads DirectDraw Surface files. Each layer or face holds its whole mip chain, largest level
// first.

#include <algorithm>
#include <bit>
#include <map>

#include "data/texture_file.hpp"

namespace textune {
namespace {

struct DdsHeader {
  std::uint32_t magic, size_bytes, flags, height, width, pitch_bytes, depth, levels;
  std::array<std::uint32_t, 12> reserved;
  std::uint32_t texel_flags;
  std::array<char, 4> code;
  std::uint32_t texel_bits;
  std::array<std::uint32_t, 4> masks;
  std::array<std::uint32_t, 5> capabilities;
};
static_assert(sizeof(DdsHeader) == 128);

/// This follows where the code is "DX10".
struct DdsExtension {
  std::uint32_t format, dimension, flags, layers, alpha_mode;
};

FileTexel dxgi_texel(std::uint32_t number, const std::filesystem::path& file) {
  // A format without a type is taken for the first of its kind.
  // clang-format off
  static const std::map<std::uint32_t, std::string_view> names{
      {2, "f32x4"}, {3, "u32x4"}, {4, "i32x4"}, {6, "f32x3"}, {7, "u32x3"},
      {8, "i32x3"}, {10, "f16x4"}, {11, "unorm16x4"}, {12, "u16x4"}, {13, "snorm16x4"},
      {14, "i16x4"}, {16, "f32x2"}, {17, "u32x2"}, {18, "i32x2"}, {24, "rgb10a2"},
      {26, "rg11b10f"}, {27, "unorm8x4"}, {28, "unorm8x4"}, {29, "srgb8x4"}, {30, "u8x4"},
      {31, "snorm8x4"}, {32, "i8x4"}, {34, "f16x2"}, {35, "unorm16x2"}, {36, "u16x2"},
      {37, "snorm16x2"}, {38, "i16x2"}, {41, "f32"}, {42, "u32"}, {43, "i32"},
      {49, "unorm8x2"}, {50, "u8x2"}, {51, "snorm8x2"}, {52, "i8x2"}, {54, "f16"},
      {56, "unorm16"}, {57, "u16"}, {58, "snorm16"}, {59, "i16"}, {61, "unorm8"},
      {62, "u8"}, {63, "snorm8"}, {64, "i8"}, {65, "unorm8"}, {67, "rgb9e5"},
      {70, "bc1"}, {71, "bc1"}, {72, "bc1_srgb"}, {73, "bc2"}, {74, "bc2"},
      {75, "bc2_srgb"}, {76, "bc3"}, {77, "bc3"}, {78, "bc3_srgb"}, {79, "bc4"},
      {80, "bc4"}, {81, "bc4_signed"}, {82, "bc5"}, {83, "bc5"}, {84, "bc5_signed"},
      {94, "bc6h"}, {95, "bc6h"}, {96, "bc6h_signed"}, {97, "bc7"}, {98, "bc7"},
      {99, "bc7_srgb"}};
  // clang-format on
  if (names.contains(number)) return {parse_format(names.at(number)).value()};
  if (number == 85) return {{Scalar::unorm8, 3}, 2, {0xf800, 0x7e0, 0x1f}};
  if (number == 86) return {{Scalar::unorm8, 4}, 2, {0x7c00, 0x3e0, 0x1f, 0x8000}};
  if (number == 87 || number == 88 || number == 91 || number == 93) {
    const int channels = number == 87 || number == 91 ? 4 : 3;
    return FileTexel::blue_first({number > 88 ? Scalar::srgb8 : Scalar::unorm8, channels}, 4);
  }
  if (number >= 133 && number <= 187) refuse_mobile_compression(file, "ASTC");
  throw file_error(file, "holds DXGI format {}, which is not supported; convert it to RGBA",
                   number);
}

FileTexel coded_texel(const DdsHeader& header, const std::filesystem::path& file) {
  // Direct3D 9's formats have no letters, but a number in the first byte.
  // clang-format off
  static const std::map<std::string_view, std::string_view> names{
      {"DXT1", "bc1"}, {"DXT2", "bc2"}, {"DXT3", "bc2"}, {"DXT4", "bc3"}, {"DXT5", "bc3"},
      {"ATI1", "bc4"}, {"BC4U", "bc4"}, {"BC4S", "bc4_signed"},
      {"ATI2", "bc5"}, {"BC5U", "bc5"}, {"BC5S", "bc5_signed"},
      {"\x24", "unorm16x4"}, {"\x6e", "snorm16x4"}, {"\x6f", "f16"}, {"\x70", "f16x2"},
      {"\x71", "f16x4"}, {"\x72", "f32"}, {"\x73", "f32x2"}, {"\x74", "f32x4"}};
  // clang-format on
  std::string code(header.code.begin(), std::ranges::find(header.code, '\0'));
  if (names.contains(code)) return {parse_format(names.at(code)).value()};
  if (code.starts_with("ETC") || code.starts_with("ET2")) refuse_mobile_compression(file, "ETC");
  if (code.starts_with("AS")) refuse_mobile_compression(file, "ASTC");
  std::ranges::replace_if(
      code, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  throw file_error(file, "holds the format '{}', which is not supported; convert it to RGBA", code);
}

FileTexel masked_texel(const DdsHeader& header, const std::filesystem::path& file) {
  constexpr std::uint32_t has_alpha = 0x1;
  constexpr std::uint32_t is_alpha = 0x2;
  constexpr std::uint32_t is_colour = 0x40;
  constexpr std::uint32_t is_grey = 0x20000;
  using Masks = std::array<std::uint32_t, 4>;
  const std::uint32_t bits = header.texel_bits;
  Masks masks = header.masks;
  if ((header.texel_flags & has_alpha) == 0) masks[3] = 0;
  // Writers don't agree on the masks of grey.
  if ((header.texel_flags & (is_grey | is_alpha)) != 0 && (header.texel_flags & is_colour) == 0) {
    if (bits == 8 && masks[0] != 0xf) return {{Scalar::unorm8}};
    if (bits == 16) return {masks[3] != 0 ? Format{Scalar::unorm8, 2} : Format{Scalar::unorm16}};
  } else if ((header.texel_flags & is_colour) != 0 && bits % 8 == 0 && bits >= 8 && bits <= 32) {
    if (bits == 32 && masks == Masks{0xff, 0xff00, 0xff0000, 0xff000000})
      return {{Scalar::unorm8, 4}};
    if (bits == 32 && masks == Masks{0xffff, 0xffff0000}) return {{Scalar::unorm16, 2}};
    const auto channels =
        static_cast<int>(std::remove(masks.begin(), masks.end(), 0U) - masks.begin());
    const auto is_narrow = [](std::uint32_t mask) { return mask >> std::countr_zero(mask) <= 255; };
    if (channels > 0 && std::all_of(masks.begin(), masks.begin() + channels, is_narrow))
      return {{Scalar::unorm8, channels}, static_cast<int>(bits / 8), masks};
  }
  throw file_error(
      file,
      "holds {}-bit texels in an old layout that is not supported; save it with a DX10 header",
      bits);
}

}  // namespace

FileArray read_dds(const std::filesystem::path& file, ReadPart part) {
  constexpr std::uint32_t has_code = 0x4;
  constexpr std::uint32_t cube_flag = 0x200;
  constexpr std::uint32_t every_face = 0xfc00;
  constexpr std::uint32_t volume_flag = 0x200000;
  const InputStream stream = open_input(file);
  const auto header = read_texture_header<DdsHeader>(stream.get(), file);
  const std::uint32_t shape = header.capabilities[1];
  const bool is_coded = (header.texel_flags & has_code) != 0;
  // An old header is made to say what the extension would.
  DdsExtension more{.dimension = (shape & volume_flag) != 0 ? 4U : 3U,
                    .flags = (shape & cube_flag) != 0 ? 4U : 0U};
  FileTexel texel;
  if (is_coded && std::string_view(header.code.data(), 4) == "DX10") {
    more = read_texture_header<DdsExtension>(stream.get(), file);
    texel = dxgi_texel(more.format, file);
  } else {
    if (more.flags != 0 && (shape & every_face) != every_face)
      throw file_error(file, "is a cube that lacks some faces; write all six");
    texel = is_coded ? coded_texel(header, file) : masked_texel(header, file);
  }
  if (more.dimension != 2 && header.height == 0)
    throw file_error(file, "its header describes a height of 0; write it again");
  FileArray array =
      texture_array(file, texel.format, header.width, more.dimension == 2 ? 0 : header.height,
                    more.dimension == 4 ? std::max(header.depth, 1U) : 0,
                    more.layers > 1 ? more.layers : 0, (more.flags & 4) != 0, header.levels);
  const Image image = array.texture.value();
  std::int64_t needed = 0;
  for (int level = 0; level < image.levels; ++level)
    needed += texel.bytes_in_file(level_box(image, level));
  if (const std::int64_t held = file_bytes(file) - std::ftell(stream.get()); held < needed) {
    throw file_error(
        file, "is truncated: its header claims {} bytes of texels, and it has {}; write it again",
        needed, held);
  }
  if (part == ReadPart::header) return array;
  const std::vector<Bytes*> levels = reserve_levels(array);
  const std::int64_t chains = image.type == ImageType::d3 ? 1 : level_box(image)[2];
  for (std::int64_t chain = 0; chain < chains; ++chain) {
    for (int level = 0; level < image.levels; ++level) {
      Extent box = level_box(image, level);
      box[2] /= chains;
      append_texels(bytes_from(stream.get()), texel, box, *levels[level], file);
    }
  }
  return array;
}

}  // namespace textune
