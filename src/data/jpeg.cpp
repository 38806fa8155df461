#include <array>
#include <cstdio>
// jpeglib.h needs FILE and size_t to be declared first.
#include <jpeglib.h>
// And jerror.h needs jpeglib.h.
#include <jerror.h>

#include "data/file_array.hpp"
#include "data/input_file.hpp"

namespace textune {
namespace {

struct JpegDecoder {
  explicit JpegDecoder(const std::filesystem::path& file) {
    state.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = report;
    state.client_data = const_cast<std::filesystem::path*>(&file);
    jpeg_create_decompress(&state);
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&state); }

  [[noreturn]] static void fail(j_common_ptr decoder) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    decoder->err->format_message(decoder, message.data());
    throw file_error(*static_cast<const std::filesystem::path*>(decoder->client_data),
                     "is a truncated, damaged or unusual JPEG file ({}); write it again",
                     message.data());
  }

  // After most warnings libjpeg would go on, and make up the missing texels.
  static void report(j_common_ptr decoder, int level) {
    const int code = decoder->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL) fail(decoder);
  }

  jpeg_error_mgr errors{};
  jpeg_decompress_struct state{};
};

}  // namespace

FileArray read_jpeg(const std::filesystem::path& file, ReadPart part) {
  const InputStream stream = open_input(file);
  JpegDecoder decoder(file);
  jpeg_decompress_struct& state = decoder.state;
  jpeg_stdio_src(&state, stream.get());
  jpeg_read_header(&state, TRUE);
  if (state.out_color_space != JCS_RGB && state.out_color_space != JCS_GRAYSCALE) {
    throw file_error(file, "is a JPEG file in CMYK or another colour space; convert it to RGB");
  }
  FileArray array = picture_array(state.image_height, state.image_width, state.num_components, 8);
  const std::int64_t bytes = array_bytes(array, file);
  check_host_memory(bytes, file.string());
  if (part == ReadPart::header) return array;

  jpeg_start_decompress(&state);
  const std::size_t row_bytes = static_cast<std::size_t>(bytes) / state.image_height;
  array.elements.reserve(static_cast<std::size_t>(bytes));
  while (state.output_scanline < state.output_height) {
    array.elements.resize(array.elements.size() + row_bytes);
    auto* row = reinterpret_cast<JSAMPROW>(&array.elements[array.elements.size() - row_bytes]);
    jpeg_read_scanlines(&state, &row, 1);
  }
  jpeg_finish_decompress(&state);
  return array;
}

}  // namespace textune
