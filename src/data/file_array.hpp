#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/problem_data.hpp"

namespace textune {

/// Numbers as a file holds them, in C order and the host's byte order.
struct FileArray {
  /// For a picture, the axes are always pages, rows, columns and channels.
  std::vector<std::int64_t> shape;
  ChannelKind kind = ChannelKind::unsigned_integer;
  int element_bytes = 1;
  bool is_picture = false;
  /// The code of full intensity, such as 255. It is 0 where the numbers are not to be scaled.
  double white = 0;
  bool is_boolean = false;
  /// A complex array has an extra last axis, for the real and the imaginary part.
  bool is_complex = false;
  bool pages_may_be_channels = false;  ///< A note in the file calls its pages channels.
  /// The parts of the file that were not taken as data, in words for a message.
  std::string left_out;
  Bytes elements;
  /// Only reading all of the file shows whether its elements are there, as they are compressed.
  bool is_deflated = false;
  /// A DDS or KTX2 file says what image it holds. `elements` is then level 0 in that image's
  /// format, of which `shape` counts the texels.
  std::optional<Image> texture;
  std::vector<Bytes> upper_levels;
};

/// What is known of an array before it is read, which can settle how a CSV file is meant.
struct ArrayUse {
  bool is_image = false;
  /// The expected shape, without channels and axes of length 1. It is empty if unknown.
  std::vector<std::int64_t> shape;
};

enum class ReadPart { header, all };

// Each reader throws InputError, which names the file.

/// Chooses a reader by the file's first bytes and its extension. Returns nothing for raw bytes.
std::optional<FileArray> read_array(const std::filesystem::path& file, ReadPart part,
                                    const ArrayUse& use = {});
bool is_csv_name(const std::filesystem::path& file);

FileArray read_npy(const std::filesystem::path& file, ReadPart part);
FileArray read_png(const std::filesystem::path& file, ReadPart part);
FileArray read_jpeg(const std::filesystem::path& file, ReadPart part);
FileArray read_netpbm(const std::filesystem::path& file, ReadPart part);
FileArray read_tiff(const std::filesystem::path& file, ReadPart part);
FileArray read_dds(const std::filesystem::path& file, ReadPart part);
FileArray read_ktx2(const std::filesystem::path& file, ReadPart part);
FileArray read_csv_array(const std::filesystem::path& file, const ArrayUse& use);

/// Puts a stream's next bytes at an address, and returns how many it had, up to the count asked
/// for.
using ReadBytes = std::function<std::size_t(std::byte*, std::size_t)>;
/// Reads a .npy file of `size_bytes` that may lie inside another.
FileArray read_npy_stream(const ReadBytes& read, std::int64_t size_bytes,
                          const std::filesystem::path& file, ReadPart part);
/// Takes memory only as the bytes arrive, so a false claim in a header costs nothing. Throws
/// InputError if the stream ends early.
Bytes read_claimed(const ReadBytes& read, std::int64_t size_bytes,
                   const std::filesystem::path& file);
ReadBytes bytes_from(std::FILE* stream);

/// Describes a picture with `bits` unsigned bits in each channel. The caller fills in `elements`.
FileArray picture_array(std::int64_t height, std::int64_t width, int channels, int bits);

/// The size that `elements` will have once it is read. Throws InputError for an empty array, and
/// for a size that overflows.
std::int64_t array_bytes(const FileArray& array, const std::filesystem::path& file);
/// Throws InputError if `bytes` is over half of the host memory that this process may use. Call it
/// before allocating.
void check_host_memory(std::int64_t bytes, std::string_view subject);
std::int64_t file_bytes(const std::filesystem::path& file);

/// NumPy's name for the array's element type, such as "float32".
std::string element_name(const FileArray& array);

void swap_byte_order(FileArray& array);
double element_at(const FileArray& array, std::size_t index);

}  // namespace textune
