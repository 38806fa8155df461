#pragma once

#include <filesystem>
#include <optional>

#include "model/problem.hpp"
#include "model/problem_data.hpp"

namespace textune {

/// What a data file's header says about its image, with `type` as the spec's hint for an array
/// whose shape could be read two ways. Nothing for raw bytes. Throws InputError.
struct DataDescription {
  ImageType type = ImageType::d2;
  Extent extent{1, 1, 1};
  std::int64_t layers = 1;
  Format format;
};
std::optional<DataDescription> describe_data(const std::filesystem::path& file,
                                             std::optional<ImageType> type);

/// Equal for inputs that read the same files in the same way.
std::uint64_t texels_fingerprint(const Input& input);

/// Throws InputError where a file's header or size doesn't suit the image. It reads no texels.
void check_data(const Input& input);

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
