#include "data/input_file.hpp"

#include <iconv.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>

namespace textune {
namespace {

std::string utf16_to_utf8(const std::filesystem::path& file, std::string wide) {
  std::string text(wide.size() * 2, '\0');
  char* from = wide.data();
  char* to = text.data();
  std::size_t from_left = wide.size();
  std::size_t to_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
  }
  if (from_left != 0) throw file_error(file, "can't be read as UTF-16; save it as UTF-8");
  text.resize(text.size() - to_left);
  return text;
}

}  // namespace

InputStream open_input(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw file_error(file, "is a folder; name a file");
  }
  InputStream stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) throw file_error(file, "can't open it: {}; check the path", std::strerror(errno));
  return stream;
}

bool precedes_by_number(const std::string& a, const std::string& b) {
  // strverscmp would take a leading zero for the start of a fraction, and put 09 after 010.
  const auto without_padding = [](const std::string& name) {
    std::string plain;
    for (const char letter : name) {
      const bool after_zero =
          plain.ends_with('0') &&
          (plain.size() == 1 ||
           std::isdigit(static_cast<unsigned char>(plain[plain.size() - 2])) == 0);
      if (after_zero && std::isdigit(static_cast<unsigned char>(letter)) != 0) plain.pop_back();
      plain += letter;
    }
    return plain;
  };
  return ::strverscmp(without_padding(a).c_str(), without_padding(b).c_str()) < 0;
}

std::string read_text_file(const std::filesystem::path& file, std::int64_t limit_bytes) {
  const InputStream stream = open_input(file);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes <= static_cast<std::uintmax_t>(limit_bytes)) return;
    throw file_error(file, "is over the limit of {} MiB for such a file; check that it is the one",
                     limit_bytes >> 20);
  };
  std::string text;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(file, no_size); !no_size) {
    check_size(size);
    text.reserve(size);
  }
  std::array<char, 65536> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
    check_size(text.size() + count);
    text.append(block.data(), count);
  }
  if (std::ferror(stream.get()) != 0) {
    throw file_error(file, "can't read it: {}", std::strerror(errno));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return utf16_to_utf8(file, std::move(text));
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

}  // namespace textune
