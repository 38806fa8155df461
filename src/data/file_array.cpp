#include "data/file_array.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "data/input_file.hpp"
#include "model/array_shape.hpp"
#include "model/checked_size.hpp"

namespace textune {
namespace {

std::int64_t usable_memory_bytes() {
  auto bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  if (std::uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  return static_cast<std::int64_t>(bytes);
}

template <class T>
double element_as(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return static_cast<double>(value);
}

template <class Unsigned>
double integer_element(ChannelKind kind, const std::byte* element) {
  return kind == ChannelKind::signed_integer ? element_as<std::make_signed_t<Unsigned>>(element)
                                             : element_as<Unsigned>(element);
}

}  // namespace

FileArray picture_array(std::int64_t height, std::int64_t width, int channels, int bits) {
  return {.shape = {1, height, width, channels},
          .element_bytes = (bits + 7) / 8,
          .is_picture = true,
          .white = std::ldexp(1.0, bits) - 1};
}

std::int64_t array_bytes(const FileArray& array, const std::filesystem::path& file) {
  std::int64_t bytes = array.element_bytes;
  for (const std::int64_t length : array.shape) {
    if (length < 1) {
      throw file_error(file, "its shape {} holds nothing; give an array with data",
                       numpy_shape(array.shape));
    }
    bytes = checked_size(file.string(), bytes, length);
  }
  return bytes;
}

void check_host_memory(std::int64_t bytes, std::string_view subject) {
  const std::int64_t limit = usable_memory_bytes() / 2;
  if (bytes <= limit) return;
  throw InputError(fmt::format(
      "{}: needs {} MiB, over the limit of {} MiB, which is half of the host memory that this "
      "process may use; use a smaller image",
      subject, bytes >> 20, limit >> 20));
}

std::int64_t file_bytes(const std::filesystem::path& file) {
  std::error_code error;
  // Each worker opens the file anew, and opening a pipe could block for ever.
  if (std::filesystem::is_other(file, error)) {
    throw file_error(file, "is a pipe or a device; save the data in a file");
  }
  open_input(file);
  return static_cast<std::int64_t>(std::filesystem::file_size(file));
}

Bytes read_claimed(const ReadBytes& read, std::int64_t size_bytes,
                   const std::filesystem::path& file) {
  check_host_memory(size_bytes, file.string());
  constexpr std::int64_t step_bytes = 1 << 20;
  Bytes bytes;
  bytes.reserve(size_bytes);
  while (std::ssize(bytes) < size_bytes) {
    const std::size_t start = bytes.size();
    const std::size_t wanted = std::min(step_bytes, size_bytes - std::ssize(bytes));
    bytes.resize(start + wanted);
    if (const std::size_t got = read(&bytes[start], wanted); got != wanted) {
      throw file_error(
          file,
          "is truncated: its header claims {} bytes of data, and they end after {}; write it again",
          size_bytes, start + got);
    }
  }
  return bytes;
}

ReadBytes bytes_from(std::FILE* stream) {
  return
      [stream](std::byte* into, std::size_t count) { return std::fread(into, 1, count, stream); };
}

std::string element_name(const FileArray& array) {
  const int bits = 8 * array.element_bytes;
  if (array.is_boolean) return "bool";
  if (array.is_complex) return fmt::format("complex{}", 2 * bits);
  if (array.kind == ChannelKind::floating) return fmt::format("float{}", bits);
  return fmt::format("{}int{}", array.kind == ChannelKind::signed_integer ? "" : "u", bits);
}

void swap_byte_order(FileArray& array) {
  for (auto at = array.elements.begin(); at != array.elements.end(); at += array.element_bytes) {
    std::reverse(at, at + array.element_bytes);
  }
}

double element_at(const FileArray& array, std::size_t index) {
  const std::byte* element = &array.elements[index * array.element_bytes];
  if (array.kind == ChannelKind::floating) {
    if (array.element_bytes == 8) return element_as<double>(element);
    if (array.element_bytes == 4) return element_as<float>(element);
    return half_to_double(static_cast<std::uint16_t>(element_as<std::uint16_t>(element)));
  }
  if (array.element_bytes == 1) return integer_element<std::uint8_t>(array.kind, element);
  if (array.element_bytes == 2) return integer_element<std::uint16_t>(array.kind, element);
  if (array.element_bytes == 4) return integer_element<std::uint32_t>(array.kind, element);
  return integer_element<std::uint64_t>(array.kind, element);
}

}  // namespace textune
