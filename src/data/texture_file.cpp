#include "data/texture_file.hpp"

#include <algorithm>
#include <bit>

#include "model/checked_size.hpp"

namespace textune {
namespace {

ImageType texture_type_of(bool has_rows, bool has_depth, bool is_array, bool is_cube) {
  using enum ImageType;
  if (has_depth) return d3;
  if (is_cube) return is_array ? cube_array : cube;
  if (has_rows) return is_array ? d2_array : d2;
  return is_array ? d1_array : d1;
}

/// A channel of fewer bits than the format's is widened to the nearest code.
void unpack_words(std::span<const std::byte> words, const FileTexel& texel, std::byte* to) {
  for (std::size_t at = 0; at < words.size(); at += texel.word_bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, &words[at], texel.word_bytes);
    for (const std::uint32_t mask : std::span(texel.masks).first(texel.format.channels)) {
      const int shift = std::countr_zero(mask);
      const std::uint32_t code = (word & mask) >> shift;
      const std::uint32_t most = mask >> shift;
      *to++ = static_cast<std::byte>(most == 255 ? code : (code * 255 + most / 2) / most);
    }
  }
}

}  // namespace

FileArray texture_array(const std::filesystem::path& file, Format format, std::uint32_t width,
                        std::uint32_t height, std::uint32_t depth, std::uint32_t layers,
                        bool is_cube, std::uint32_t levels) {
  const ScalarTraits& type = traits(format.scalar);
  Image image{.type = texture_type_of(height > 0, depth > 0, layers > 0, is_cube),
              .extent = {width, std::max(height, 1U), std::max(depth, 1U)},
              .layers = std::max(layers, 1U),
              .format = format};
  const char* fault = width == 0                             ? "a width of 0"
                      : depth > 0 && (is_cube || layers > 1) ? "a volume with faces or layers"
                      : is_cube && width != height           ? "a cube whose faces aren't square"
                      : height == 0 && type.is_compressed()  ? "compressed blocks with no rows"
                      : std::cmp_greater(levels, full_levels(image.extent))
                          ? "more mip levels than its size has"
                          : nullptr;
  if (fault != nullptr) throw file_error(file, "its header describes {}; write it again", fault);
  image.levels = std::max(static_cast<int>(levels), 1);
  const Extent box = level_box(image);
  // Every later product of the sides is safe once this one is.
  checked_size(file.string(), checked_size(file.string(), box[0], box[1]),
               checked_size(file.string(), box[2], 64));
  std::int64_t size_bytes = 0;
  for (int level = 0; level < image.levels; ++level)
    size_bytes += dense_bytes(format, level_box(image, level));
  check_host_memory(size_bytes, file.string());
  return {.shape = {box[2], box[1], box[0], format.channels},
          .kind = type.kind,
          .element_bytes = type.is_packed() ? 4 : type.bytes,
          .is_picture = true,
          .white = type.normalized ? type.max_code() : 0,
          .texture = image};
}

void append_texels(const ReadBytes& read, const FileTexel& texel, const Extent& box, Bytes& level,
                   const std::filesystem::path& file) {
  const int from_bytes = texel.word_bytes == 0 ? block_bytes(texel.format) : texel.word_bytes;
  Bytes words;
  for (std::int64_t left = volume(box_of_blocks(texel.format, box)); left > 0;) {
    const std::int64_t count = std::min<std::int64_t>(left, 1 << 16);
    const std::size_t start = level.size();
    const std::size_t wanted = count * from_bytes;
    level.resize(start + count * block_bytes(texel.format));
    if (texel.word_bytes != 0) words.resize(wanted);
    if (read(words.empty() ? &level[start] : words.data(), wanted) != wanted)
      throw file_error(
          file, "is truncated: it holds fewer texels than its header claims; write it again");
    unpack_words(words, texel, &level[start]);
    left -= count;
  }
}

std::vector<Bytes*> reserve_levels(FileArray& array) {
  const Image& image = array.texture.value();
  array.upper_levels.resize(image.levels - 1);
  std::vector levels{&array.elements};
  for (Bytes& level : array.upper_levels) levels.push_back(&level);
  for (int level = 0; level < image.levels; ++level)
    levels[level]->reserve(dense_bytes(image.format, level_box(image, level)));
  return levels;
}

void refuse_mobile_compression(const std::filesystem::path& file, std::string_view name) {
  throw file_error(file,
                   "holds {} data, and of the compressed formats only BC1 to BC7 are supported; "
                   "convert it to one of those, or save its texels as PNG",
                   name);
}

}  // namespace textune
