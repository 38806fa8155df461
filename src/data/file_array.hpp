#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/problem_data.hpp"

namespace textune {

/// Numbers as a file holds them, in C order and the host's byte order.
struct FileArray {
  /// A picture's is pages, rows, columns, channels.
  std::vector<std::int64_t> shape;
  ChannelKind kind = ChannelKind::unsigned_integer;
  int element_bytes = 1;
  bool is_picture = false;
  double white = 0;  ///< The code that stands for 1; 0 where numbers stand for themselves.
  bool is_boolean = false;
  bool is_complex = false;  ///< The last axis then holds the real and the imaginary part.
  bool pages_may_be_channels = false;  ///< A note in the file calls its pages channels.
  std::string left_out;                ///< What of the file was not taken for data, in words.
  Bytes elements;
};

/// What is known of an array before it is read, which can settle how a CSV file is meant.
struct ArrayUse {
  bool is_image = false;
  std::vector<std::int64_t> shape;  ///< Without channels and axes of length 1. Empty if unknown.
};

enum class ReadPart { header, all };

// Each reader throws InputError, which names the file.

/// By the file's first bytes and its extension. Nothing for raw bytes.
std::optional<FileArray> read_array(const std::filesystem::path& file, ReadPart part,
                                    const ArrayUse& use = {});
bool is_csv_name(const std::filesystem::path& file);

FileArray read_npy(const std::filesystem::path& file, ReadPart part);
FileArray read_png(const std::filesystem::path& file, ReadPart part);
FileArray read_jpeg(const std::filesystem::path& file, ReadPart part);
FileArray read_netpbm(const std::filesystem::path& file, ReadPart part);
FileArray read_tiff(const std::filesystem::path& file, ReadPart part);
FileArray read_csv_array(const std::filesystem::path& file, const ArrayUse& use);

/// A picture of unsigned codes of that many bits, with no elements yet.
FileArray picture_array(std::int64_t height, std::int64_t width, int channels, int bits);

/// What `elements` will take. Throws for an empty array, and for a size that overflows.
std::int64_t array_bytes(const FileArray& array, const std::filesystem::path& file);
/// Refuses, before it is allocated, what would take over half of the memory that may be used.
void check_host_memory(std::int64_t bytes, std::string_view subject);
std::int64_t file_bytes(const std::filesystem::path& file);

/// "float32"
std::string element_name(const FileArray& array);

void swap_byte_order(FileArray& array);
double element_at(const FileArray& array, std::size_t index);

}  // namespace textune
