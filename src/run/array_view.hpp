#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/problem_data.hpp"

// The caller's arrays, as a Runner takes them.
namespace textune {

/// A call lacks an argument, has one too many, or has one of the wrong type.
struct ArgumentTypeError : InputError {
  using InputError::InputError;
};

struct ElementType {
  ChannelKind kind = ChannelKind::floating;
  int bytes = 4;
  bool operator==(const ElementType&) const = default;

  [[nodiscard]] std::string name() const;  ///< The name is NumPy's, such as "float32".
};
/// The numbers that hold the format's channels. A normalised format is held as its codes, packed
/// floats as words, and compressed blocks as bytes.
ElementType element_type_of(Format format);
/// How many of those numbers a texel has, or a compressed block.
int elements_in_block(Format format);

using ArraySides = std::vector<std::int64_t>;

/// Memory that the caller owns. Its axes are in NumPy's order, the slowest first.
struct ArrayView {
  std::byte* data = nullptr;  ///< This is the element whose indices are all 0.
  ElementType type;
  ArraySides shape;
  ArraySides strides_bytes;
  std::string device;  ///< This is an id such as "cuda:0", or empty for the host's memory.
  /// Whether an image's channels come last, even if they had another axis in the tuned data.
  bool has_channels_last = false;
  /// The width and height of an array of compressed blocks in texels, where a file has told them.
  std::array<std::int64_t, 2> texels{};

  [[nodiscard]] bool on_device() const { return !device.empty(); }
  [[nodiscard]] std::int64_t elements() const;
  [[nodiscard]] bool is_dense() const;
  /// Everything from the array's lowest byte to its highest. The array must not be empty.
  [[nodiscard]] std::span<std::byte> memory() const;
};
ArrayView dense_host_view(std::byte* data, ElementType type, const ArraySides& shape);
ArrayView level_view(HostImage& image, int level);

using NamedArrays = std::map<std::string, ArrayView>;

/// The arguments of one run, by their names in the spec.
struct Call {
  /// These are images, tables and buffers that are read. An `inout` buffer is also written.
  NamedArrays arrays;
  NamedArrays outputs;
  std::map<std::string, std::vector<double>> scalars;
  /// This is the output's width, height and slices. If it is empty, those follow the data.
  ArraySides output_extent;
  /// The caller's stream, on which its arrays in device memory are ready.
  std::optional<std::uintptr_t> stream;
  /// Whether to wait for the device even if no array lies on the host.
  bool waits = true;
};

/// An array that a run needs the caller to provide in `Call::outputs`.
struct OutputArray {
  std::string name;
  ElementType type;
  ArraySides shape;
};

/// The name under which an input's own mip level is given, such as "image[1]". Level 0 has the
/// input's name.
std::string level_name(const std::string& input, int level);

}  // namespace textune
