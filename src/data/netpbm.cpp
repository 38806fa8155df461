#include <cctype>
#include <cstring>

#include "data/file_array.hpp"
#include "data/input_file.hpp"

namespace textune {
namespace {

struct NetpbmReader {
  /// A comment reads as the line break that ends it.
  [[nodiscard]] int next() const {
    int c = std::getc(stream);
    if (c != '#') return c;
    while (c != '\n' && c != '\r' && c != EOF) c = std::getc(stream);
    return c;
  }

  [[nodiscard]] int first_digit(std::string_view what) const {
    int c = next();
    while (std::isspace(c) != 0) c = next();
    if (c == EOF) throw file_error(file, "is truncated: {} is missing; write it again", what);
    if (std::isdigit(c) == 0) throw file_error(file, "{} is not a number; write it again", what);
    return c;
  }

  /// Takes the one blank after the number too: binary texels start there.
  [[nodiscard]] std::int64_t number(std::string_view what, std::int64_t limit) const {
    std::int64_t value = 0;
    int c = first_digit(what);
    for (; std::isdigit(c) != 0; c = next()) {
      value = value * 10 + (c - '0');
      if (value > limit) throw file_error(file, "{} is over {}; write it again", what, limit);
    }
    if (c != EOF && std::isspace(c) == 0) {
      throw file_error(file, "{} is not a whole number; write it again", what);
    }
    return value;
  }

  void read_plain(FileArray& array, bool bitmap) const {
    const auto white = static_cast<std::int64_t>(array.white);
    for (std::size_t at = 0; at < array.elements.size(); at += array.element_bytes) {
      // A bitmap's digits need no blanks between them, and 1 is black.
      const std::int64_t code =
          bitmap ? (first_digit("a texel") == '0' ? 1 : 0) : number("a texel", white);
      std::memcpy(&array.elements[at], &code, array.element_bytes);
    }
  }

  void read_bits(FileArray& array) const {
    const auto width = static_cast<std::size_t>(array.shape[2]);
    int bits = 0;
    for (std::size_t at = 0; at < array.elements.size(); ++at) {
      const std::size_t bit = at % width % 8;
      if (bit == 0) bits = std::getc(stream);
      array.elements[at] = static_cast<std::byte>(~bits >> (7 - bit) & 1);
    }
  }

  void read_binary(FileArray& array) const {
    if (std::fread(array.elements.data(), array.elements.size(), 1, stream) != 1) {
      throw file_error(file, "can't be read to its end; write it again");
    }
    if (array.element_bytes == 2) swap_byte_order(array);
    if (array.white == 255 || array.white == 65535) return;
    for (std::size_t i = 0; i < array.elements.size() / array.element_bytes; ++i) {
      if (element_at(array, i) <= array.white) continue;
      throw file_error(file, "a texel is over its maximum of {}; write it again", array.white);
    }
  }

  /// A header written in text mode on Windows ends in CR LF, where the format has one blank.
  void skip_windows_line_feed(std::int64_t spare_bytes) const {
    if (spare_bytes != 1) return;
    std::fseek(stream, -1, SEEK_CUR);
    if (std::getc(stream) != '\r') return;
    if (const int c = std::getc(stream); c != '\n') std::ungetc(c, stream);
  }

  void check_end() const {
    int c = next();
    while (std::isspace(c) != 0) c = next();
    if (c == EOF) return;
    throw file_error(file, "has more data than its header says; keep one picture to a file");
  }

  std::FILE* stream;
  const std::filesystem::path& file;
};

}  // namespace

FileArray read_netpbm(const std::filesystem::path& file, ReadPart part) {
  const InputStream stream = open_input(file);
  const NetpbmReader reader{stream.get(), file};
  std::fseek(stream.get(), 1, SEEK_SET);
  const int magic = std::getc(stream.get()) - '0';
  const bool plain = magic <= 3;
  const bool bitmap = magic % 3 == 1;
  const std::int64_t width = reader.number("the width", INT32_MAX);
  const std::int64_t height = reader.number("the height", INT32_MAX);
  const std::int64_t white = bitmap ? 1 : reader.number("the maximum value", 65535);
  if (white == 0) throw file_error(file, "its maximum value is 0; use 1 to 65535");

  FileArray array = picture_array(height, width, magic % 3 == 0 ? 3 : 1, white > 255 ? 16 : 8);
  array.white = static_cast<double>(white);
  const std::int64_t bytes = array_bytes(array, file);
  std::int64_t needed = plain ? bytes / array.element_bytes : bytes;
  if (bitmap && !plain) needed = ceil_div(width, 8) * height;
  const std::int64_t held = file_bytes(file) - std::ftell(stream.get());
  if (held < needed) {
    throw file_error(file,
                     "is truncated: {} x {} texels need {} bytes, and it has {}; write it "
                     "again",
                     width, height, needed, held);
  }
  check_host_memory(bytes, file.string());
  if (part == ReadPart::header) return array;

  array.elements.resize(static_cast<std::size_t>(bytes));
  if (plain) {
    reader.read_plain(array, bitmap);
  } else {
    reader.skip_windows_line_feed(held - needed);
    bitmap ? reader.read_bits(array) : reader.read_binary(array);
  }
  reader.check_end();
  return array;
}

}  // namespace textune
