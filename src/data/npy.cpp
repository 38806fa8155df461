#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

#include "data/file_array.hpp"
#include "data/input_file.hpp"
#include "model/array_shape.hpp"

namespace textune {
namespace {

constexpr std::size_t max_npy_header_bytes = 1 << 20;
constexpr std::size_t max_npy_rank = 32;

/// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
struct NpyHeader {
  /// What follows the key and its colon.
  [[nodiscard]] std::string_view value(std::string_view key) const {
    const std::string quoted = fmt::format("'{}'", key);
    const std::size_t at = text.find(quoted);
    const std::size_t start =
        at == std::string::npos ? at : text.find_first_not_of(": \t", at + quoted.size());
    if (start == std::string::npos) throw damaged(key);
    return std::string_view(text).substr(start);
  }

  [[nodiscard]] InputError damaged(std::string_view key) const {
    return file_error(file, "its .npy header has no usable '{}'; save it again with numpy.save",
                      key);
  }

  [[nodiscard]] std::vector<std::int64_t> shape() const {
    std::string_view rest = value("shape");
    if (!rest.starts_with('(') || rest.find(')') == std::string_view::npos) throw damaged("shape");
    std::vector<std::int64_t> lengths;
    // Python 2 wrote long integers with an L.
    for (rest.remove_prefix(1);;) {
      rest.remove_prefix(rest.find_first_not_of(", L"));
      if (rest[0] == ')') return lengths;
      const auto [stop, error] = std::from_chars(rest.begin(), rest.end(), lengths.emplace_back());
      if (error != std::errc() || lengths.size() > max_npy_rank) throw damaged("shape");
      rest.remove_prefix(static_cast<std::size_t>(stop - rest.data()));
    }
  }

  [[nodiscard]] bool fortran_order() const {
    const std::string_view order = value("fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False")) throw damaged("fortran_order");
    return order[0] == 'T';
  }

  /// Sets the array's element type, and says whether it is big-endian.
  bool read_type(FileArray& array) const {
    const std::string_view descr = value("descr");
    const std::string_view name =
        descr[0] == '\'' ? descr.substr(1, descr.find('\'', 1) - 1) : "structured";
    const std::string_view type = name.substr(name.find_first_of("<>|=") == 0 ? 1 : 0);
    constexpr std::array numeric{"b1", "u1", "i1", "u2", "i2",  "u4", "i4",  "u8",
                                 "i8", "f2", "f4", "f8", "f16", "c8", "c16", "c32"};
    if (std::find(numeric.begin(), numeric.end(), type) == numeric.end()) {
      throw file_error(file, "its dtype {} is not a plain number; save {} instead",
                       name.substr(0, std::min(name.find('\n'), std::size_t{16})),
                       descr[0] == '\'' ? "a.astype('float64')"
                                        : "numpy.lib.recfunctions.structured_to_unstructured(a)");
    }
    std::from_chars(type.begin() + 1, type.end(), array.element_bytes);
    array.is_boolean = type[0] == 'b';
    array.is_complex = type[0] == 'c';
    if (array.is_complex) array.element_bytes /= 2;
    if (type[0] == 'i') array.kind = ChannelKind::signed_integer;
    if (type[0] == 'f' || array.is_complex) array.kind = ChannelKind::floating;
    return name[0] == '>';
  }

  const std::filesystem::path& file;
  std::string text;
  std::int64_t size_bytes;
};

NpyHeader read_npy_header(const ReadBytes& stream, const std::filesystem::path& file) {
  std::int64_t size_bytes = 0;
  const auto read = [&](void* into, std::size_t bytes) {
    size_bytes += static_cast<std::int64_t>(bytes);
    if (stream(static_cast<std::byte*>(into), bytes) == bytes) return;
    throw file_error(file, "is truncated within its header; save it again");
  };
  std::array<unsigned char, 8> magic{};
  read(magic.data(), magic.size());
  const int version = magic[6];
  if (version < 1 || version > 3) {
    throw file_error(file, "is .npy version {}; save it as version 1, 2 or 3", version);
  }
  std::uint32_t length = 0;
  read(&length, version == 1 ? 2 : 4);
  if (length > max_npy_header_bytes) {
    throw file_error(file, "its header has {} bytes, over the limit of {}; save it again", length,
                     max_npy_header_bytes);
  }
  std::string text(length, '\0');
  read(text.data(), length);
  std::ranges::replace(text, '"', '\'');
  return {file, text, size_bytes};
}

void fortran_to_c_order(FileArray& array) {
  const std::size_t rank = array.shape.size();
  const auto element = static_cast<std::size_t>(array.element_bytes);
  std::vector<std::int64_t> strides(rank, array.element_bytes);
  for (std::size_t i = 1; i < rank; ++i) strides[i] = strides[i - 1] * array.shape[i - 1];
  if (array.is_complex) {
    // The two parts of a number lie together in either order.
    for (std::int64_t& stride : strides) stride *= 2;
    strides.back() = array.element_bytes;
  }
  std::vector<std::int64_t> index(rank);
  Bytes ordered(array.elements.size());
  std::int64_t from = 0;
  for (std::size_t to = 0; to < ordered.size(); to += element) {
    std::memcpy(&ordered[to], array.elements.data() + from, element);
    for (std::size_t axis = rank; axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < array.shape[axis]) break;
      from -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  array.elements = std::move(ordered);
}

/// NumPy's longdouble is the C type of the machine that wrote it, which is taken to be like this
/// one. No format holds more than a double.
void narrow_long_doubles(FileArray& array, const std::filesystem::path& file) {
  static_assert(sizeof(long double) == 16);
  const std::size_t count = array.elements.size() / sizeof(long double);
  for (std::size_t i = 0; i < count; ++i) {
    long double wide = 0;
    std::memcpy(&wide, &array.elements[i * sizeof wide], sizeof wide);
    if (std::isfinite(wide) && std::abs(wide) > DBL_MAX) {
      throw file_error(file, "holds {:g}, which is past every format; rescale the data", wide);
    }
    const auto narrow = static_cast<double>(wide);
    std::memcpy(&array.elements[i * sizeof narrow], &narrow, sizeof narrow);
  }
  array.elements.resize(count * sizeof(double));
  array.element_bytes = sizeof(double);
}

}  // namespace

FileArray read_npy(const std::filesystem::path& file, ReadPart part) {
  return read_npy_stream(bytes_from(open_input(file).get()), file_bytes(file), file, part);
}

FileArray read_npy_stream(const ReadBytes& read, std::int64_t size_bytes,
                          const std::filesystem::path& file, ReadPart part) {
  const NpyHeader header = read_npy_header(read, file);
  FileArray array{.shape = header.shape()};
  const bool big_endian = header.read_type(array);
  if (array.is_complex) array.shape.push_back(2);
  const bool fortran_order = header.fortran_order();
  const std::int64_t needed = array_bytes(array, file);
  const std::int64_t held = size_bytes - header.size_bytes;
  if (held != needed) {
    throw file_error(file, "{}: its shape {} needs {} bytes of data, and it has {}; {}",
                     held < needed ? "is truncated" : "goes on past its array",
                     numpy_shape(header.shape()), needed, held,
                     held < needed ? "save it again" : "save each array in a file of its own");
  }
  check_host_memory(needed, file.string());
  if (part == ReadPart::all) {
    array.elements = read_claimed(read, needed, file);
    if (big_endian) swap_byte_order(array);
    if (fortran_order) fortran_to_c_order(array);
  }
  if (array.element_bytes == sizeof(long double)) narrow_long_doubles(array, file);
  return array;
}

}  // namespace textune
