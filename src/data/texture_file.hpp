#pragma once

#include <array>
#include <cstring>
#include <span>

#include "data/file_array.hpp"
#include "data/input_file.hpp"

// What the readers of DDS and KTX2 share.
namespace textune {

/// How a file holds texels. Each channel has a mask of its bits in a word of `word_bytes`, unless
/// the texels lie just as the format has them.
struct FileTexel {
  Format format;
  int word_bytes = 0;
  std::array<std::uint32_t, 4> masks{};

  /// Blue comes first in memory, then green and red, and then any alpha.
  static FileTexel blue_first(Format format, int word_bytes) {
    return {format, word_bytes, {0xff0000, 0xff00, 0xff, 0xff000000}};
  }
  [[nodiscard]] std::int64_t bytes_in_file(const Extent& box) const {
    return word_bytes == 0 ? dense_bytes(format, box) : volume(box) * word_bytes;
  }
};

template <class Header>
Header read_texture_header(std::FILE* stream, const std::filesystem::path& file) {
  Header header;
  if (std::fread(&header, sizeof header, 1, stream) == 1) return header;
  throw file_error(file, "is truncated within its header; write it again");
}

/// Describes the image, once it is known to be possible and to fit in memory. A `depth` or `layers`
/// of 0 means that the image has none. Throws InputError.
FileArray texture_array(const std::filesystem::path& file, Format format, std::uint32_t width,
                        std::uint32_t height, std::uint32_t depth, std::uint32_t layers,
                        bool is_cube, std::uint32_t levels);

/// Appends a box of texels from the stream to `level`, in their format.
void append_texels(const ReadBytes& read, const FileTexel& texel, const Extent& box, Bytes& level,
                   const std::filesystem::path& file);

/// Makes room for every level, and returns them in order.
std::vector<Bytes*> reserve_levels(FileArray& array);

[[noreturn]] void refuse_mobile_compression(const std::filesystem::path& file,
                                            std::string_view name);

}  // namespace textune
