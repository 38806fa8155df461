#include <png.h>

#include <array>
#include <cstring>

#include "data/file_array.hpp"
#include "data/input_file.hpp"

namespace textune {
namespace {

constexpr std::int64_t max_deflate_ratio = 1032;
/// libpng's own default of a million is less than a 1D image may need.
constexpr png_uint_32 longest_png_side = 1 << 28;

struct PngDecoder {
  explicit PngDecoder(const std::filesystem::path& file)
      : png(png_create_read_struct(PNG_LIBPNG_VER_STRING, const_cast<std::filesystem::path*>(&file),
                                   fail, [](png_structp, png_const_charp) {})),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }

  // libpng's handler must not return. Unlike longjmp, an exception runs the destructors.
  [[noreturn]] static void fail(png_structp png, png_const_charp message) {
    throw file_error(*static_cast<const std::filesystem::path*>(png_get_error_ptr(png)),
                     "is a truncated or damaged PNG file ({}); write it again", message);
  }

  png_structp png;
  png_infop info;
};

/// Each row starts with its indices. libpng's own expansion would paint a bad index black.
void expand_palette(png_structp png, png_infop info, FileArray& array) {
  png_colorp palette = nullptr;
  png_bytep alphas = nullptr;
  int colours = 0;
  int alpha_count = 0;
  png_get_PLTE(png, info, &palette, &colours);
  png_get_tRNS(png, info, &alphas, &alpha_count, nullptr);
  const std::int64_t width = array.shape[2];
  const std::int64_t channels = array.shape[3];
  for (std::int64_t y = 0; y < array.shape[1]; ++y) {
    std::byte* row = array.elements.data() + y * width * channels;
    for (std::int64_t x = width - 1; x >= 0; --x) {
      const int index = std::to_integer<int>(row[x]);
      if (index >= colours) png_error(png, "an index lies outside the palette");
      const std::array texel{palette[index].red, palette[index].green, palette[index].blue,
                             index < alpha_count ? alphas[index] : png_byte{255}};
      std::memcpy(row + x * channels, texel.data(), static_cast<std::size_t>(channels));
    }
  }
}

/// libpng would pass over the other frames of an animation, as some tools write for a volume.
void refuse_animation(const std::filesystem::path& file) {
  const InputStream stream = open_input(file);
  std::array<png_byte, 12> chunk{};  // Its length, its name, and the count of frames in acTL.
  for (long at = 8; std::fseek(stream.get(), at, SEEK_SET) == 0 &&
                    std::fread(chunk.data(), chunk.size(), 1, stream.get()) == 1 &&
                    std::memcmp(&chunk[4], "IDAT", 4) != 0;
       at += 12L + png_get_uint_32(chunk.data())) {
    const png_uint_32 frames = png_get_uint_32(&chunk[8]);
    if (std::memcmp(&chunk[4], "acTL", 4) != 0 || frames <= 1) continue;
    throw file_error(
        file, "is an animation of {} frames; save a file for each, and list them as data", frames);
  }
}

}  // namespace

FileArray read_png(const std::filesystem::path& file, ReadPart part) {
  const InputStream stream = open_input(file);
  const PngDecoder decoder(file);
  png_structp png = decoder.png;
  png_infop info = decoder.info;
  png_init_io(png, stream.get());
  png_set_user_limits(png, longest_png_side, longest_png_side);
  png_read_info(png, info);
  refuse_animation(file);
  const std::int64_t height = png_get_image_height(png, info);
  const auto packed_bytes = static_cast<std::int64_t>(png_get_rowbytes(png, info)) * height;
  if (packed_bytes > file_bytes(file) * max_deflate_ratio) {
    png_error(png, "too short for the size that it declares");
  }

  // Codes stay as they are stored: no gamma, and no colour profile.
  const bool indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
  const bool transparent = png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  const int palette_channels = transparent ? 4 : 3;
  if (indexed) {
    png_set_packing(png);
  } else if (png_get_bit_depth(png, info) < 8) {
    png_set_expand_gray_1_2_4_to_8(png);
  }
  // Grey and RGB pictures may name one colour that is transparent.
  if (!indexed && transparent) png_set_tRNS_to_alpha(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  FileArray array = picture_array(height, png_get_image_width(png, info),
                                  indexed ? palette_channels : png_get_channels(png, info),
                                  png_get_bit_depth(png, info));
  const std::int64_t bytes = array_bytes(array, file);
  check_host_memory(bytes, file.string());
  if (part == ReadPart::header) return array;

  array.elements.resize(static_cast<std::size_t>(bytes));
  auto* rows = reinterpret_cast<png_bytep>(array.elements.data());
  for (int pass = 0; pass < passes; ++pass) {
    for (std::int64_t y = 0; y < height; ++y)
      png_read_row(png, rows + y * (bytes / height), nullptr);
  }
  png_read_end(png, nullptr);
  if (indexed) expand_palette(png, info, array);
  return array;
}

}  // namespace textune
