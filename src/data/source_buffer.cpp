#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "data/input_file.hpp"
#include "data/problem_data.hpp"
#include "data/texels.hpp"
#include "model/source_layout.hpp"

namespace textune {
namespace {

/// NaN in every float format, so that a kernel which reads a gap can't pass for right.
constexpr std::byte gap_filling{0xff};

/// Calls `visit(dense offset, offset in the buffer, bytes)` for the pieces that are contiguous in
/// both: rows, texels or channels.
void for_each_piece(const Image& image, const SourceLayout& layout, const auto& visit) {
  const Extent box = box_of_blocks(image.format, level_box(image));
  const int texel = block_bytes(image.format);
  const int scalar = traits(image.format.scalar).bytes;
  const bool whole_texels = layout.channel_stride_bytes == scalar;
  const bool whole_rows = whole_texels && layout.axes[0] == AxisStride{texel};
  const std::int64_t texels_in_piece = whole_rows ? box[0] : 1;
  const std::int64_t piece = whole_texels ? texels_in_piece * texel : scalar;
  std::int64_t dense = 0;
  for (std::int64_t row = 0; row < box[1] * box[2]; ++row) {
    for (Extent at{0, row % box[1], row / box[1]}; at[0] < box[0]; at[0] += texels_in_piece) {
      for (int c = 0; c < (whole_texels ? 1 : texel / scalar); ++c, dense += piece) {
        visit(dense, byte_offset(layout, at, c), static_cast<std::size_t>(piece));
      }
    }
  }
}

/// One past the last byte of a texel. Every axis runs one way, so that is at a corner.
std::int64_t used_bytes(const Image& image, const SourceLayout& layout) {
  const Extent box = box_of_blocks(image.format, level_box(image));
  const int scalar = traits(image.format.scalar).bytes;
  const int last_channel = block_bytes(image.format) / scalar - 1;
  Extent corner{};
  for (std::size_t i = 0; i < 3; ++i) corner[i] = layout.axes[i].stride_bytes < 0 ? 0 : box[i] - 1;
  return byte_offset(layout, corner, layout.channel_stride_bytes < 0 ? 0 : last_channel) + scalar;
}

}  // namespace

void check_raw_size(const std::filesystem::path& file, const Image& image) {
  const SourceLayout layout = source_layout(image);
  const std::int64_t held = file_bytes(file);
  // Pitches and strides may pick a window out of a larger picture.
  const bool window = image.row_pitch != 0 || image.slice_pitch != 0 || !image.strides.empty();
  if (held >= used_bytes(image, layout) && (window || held <= layout.size_bytes)) return;
  throw file_error(file,
                   "has {} bytes, but {} raw texels of {} take {}; give the image.extent "
                   "and image.format that it was written with",
                   held, fmt::join(level_box(image), " x "), to_string(image.format),
                   layout.size_bytes);
}

Bytes read_raw_texels(const std::filesystem::path& file, const Image& image) {
  check_raw_size(file, image);
  const SourceLayout layout = source_layout(image);
  check_host_memory(layout.size_bytes, file.string());
  Bytes buffer(static_cast<std::size_t>(used_bytes(image, layout)));
  if (std::fread(buffer.data(), buffer.size(), 1, open_input(file).get()) != 1) {
    throw file_error(file, "can't be read to its end; write it again");
  }
  Bytes texels(static_cast<std::size_t>(dense_bytes(image.format, level_box(image))));
  for_each_piece(image, layout, [&](std::int64_t dense, std::int64_t placed, std::size_t bytes) {
    std::memcpy(texels.data() + dense, buffer.data() + placed, bytes);
  });
  return texels;
}

Bytes source_bytes(const HostImage& image) {
  const SourceLayout layout = source_layout(image.image);
  check_host_memory(layout.size_bytes, "image");
  Bytes buffer(static_cast<std::size_t>(layout.size_bytes), gap_filling);
  const std::byte* texels = image.levels[0].data();
  for_each_piece(image.image, layout,
                 [&](std::int64_t dense, std::int64_t placed, std::size_t bytes) {
                   std::memcpy(buffer.data() + placed, texels + dense, bytes);
                 });
  return buffer;
}

}  // namespace textune
