#pragma once

#include <cstdint>
#include <filesystem>

#include "data/file_array.hpp"

// A mip level's densely packed texels are random, converted from an array, or read as raw bytes.
namespace textune {

/// Makes texels that are the same on every host. No channel is zero, since devices compress zeros.
/// Floats are uniform in (0, 1], and integers over their codes, or over 24 bits where they have 32.
/// For a compressed format, `count` counts blocks, and a texel may be zero.
Bytes random_texels(Format format, std::int64_t count, std::uint64_t seed);
/// Turns random bytes into valid blocks, in which every mode is about as frequent as the others.
void make_blocks_valid(Format format, Bytes& blocks);

/// The channel type that matches the array's numbers. 64-bit integers get a 32-bit type, and
/// `convert_texels` checks that they fit.
Scalar natural_scalar(const FileArray& array);

/// Converts an array with `channels` numbers in each texel to `format`. Grey is copied to every
/// colour, and a missing alpha is opaque. Throws InputError for a value that the format can't hold.
Bytes convert_texels(FileArray array, int channels, Format format,
                     const std::filesystem::path& file);

/// Reads a file without a header, whose texels lie as the image's pitches, strides or layout say.
Bytes read_raw_texels(const std::filesystem::path& file, const Image& image);
/// Throws InputError if a raw file is too short or too long to hold the image.
void check_raw_size(const std::filesystem::path& file, const Image& image);

}  // namespace textune
