#pragma once

#include <cstdint>
#include <filesystem>

#include "data/file_array.hpp"

// The three ways to a level's dense texels.
namespace textune {

/// No channel is zero, since devices compress zeros. Floats are uniform in (0, 1], and integers
/// over their codes, or over 24 bits where they have 32. The same on every host.
Bytes random_texels(Format format, std::int64_t count, std::uint64_t seed);

/// The type that the array's numbers have. 64-bit integers are narrowed to 32, which
/// `convert_texels` checks.
Scalar natural_scalar(const FileArray& array);

/// The array's texels, of `channels` each, in `format`. Grey pictures are spread over the colours,
/// and a missing alpha is opaque. Throws InputError for a value that the format can't hold.
Bytes convert_texels(FileArray array, int channels, Format format,
                     const std::filesystem::path& file);

/// Bare texels that lie as the image's pitches, strides or layout say.
Bytes read_raw_texels(const std::filesystem::path& file, const Image& image);
/// Throws InputError where the file is too short or too long for that.
void check_raw_size(const std::filesystem::path& file, const Image& image);

}  // namespace textune
