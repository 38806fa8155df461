#pragma once

#include <filesystem>
#include <optional>

#include "data/array_reading.hpp"
#include "model/problem.hpp"
#include "model/problem_data.hpp"

namespace textune {

/// What a data file's header says about its image.
struct DataDescription {
  ImageType type = ImageType::d2;
  Extent extent{1, 1, 1};
  std::int64_t layers = 1;
  Format format;
  std::optional<int> channel_axis;
};
/// Nothing for raw bytes. Throws InputError, also where the hints leave two readings.
std::optional<DataDescription> describe_data(const std::filesystem::path& file,
                                             const ImageHints& hints);

/// Files of one size are slices, and any others are mip levels. Throws InputError.
FilePer file_per_by_size(const std::filesystem::path& first, const std::filesystem::path& second);
/// Throws InputError where slices are listed as a shell sorts them, 1, 10, 2, and not by number.
void check_slice_order(const std::vector<std::string>& files);

/// Equal for inputs that read the same files in the same way.
std::uint64_t texels_fingerprint(const Input& input);

/// Throws InputError where a file's header or size doesn't suit the image. It reads no texels.
void check_data(const Input& input);

/// One line for each input and table that comes from a file, which says how it is read.
/// Throws InputError.
std::vector<std::string> data_readings(const Problem& problem);

/// The input's files, converted to its format, or seeded random texels. Throws InputError.
HostImage load_input(const Input& input, std::uint64_t seed);
/// A .npy or CSV file of numbers.
Table load_table(const std::filesystem::path& file);
std::vector<std::int64_t> table_shape(const std::filesystem::path& file);
/// The pattern's tables alone.
ProblemData load_tables(const Problem& problem);
ProblemData load_problem_data(const Problem& problem);

/// Level 0 as it lies in the user's buffer, by `source_layout`. The gaps hold junk.
Bytes source_bytes(const HostImage& image);

}  // namespace textune
