#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/problem.hpp"
#include "source/kernel_reading.hpp"

// The untouched kernel reads real textures, so its inputs must be ones that its language has.
namespace textune {

struct InputFault {
  std::string key;  ///< The input's key that is at fault, such as "image.format".
  std::string why;  ///< The cause, and the way out.
};

/// The widest texel that the reads return. There is none if some return floats and others integers.
std::optional<Format> texel_for_reads(const std::vector<TextureRead>& reads);
/// The format with its 8- or 16-bit codes read as normalised or as integers, as `texel` is.
Format format_read_as(Format format, Format texel);
/// Whether a linear filter could apply to the image in these reads.
bool can_be_filtered(const UserKernel& kernel, const Image& image,
                     const std::vector<TextureRead>& reads);

/// Why the read can't be one of this image.
std::optional<InputFault> read_fault(const Image& image, const TextureRead& read);
/// Why the input can't be the texture of these reads.
std::optional<InputFault> input_fault(const UserKernel& kernel, const Input& input,
                                      const std::vector<TextureRead>& reads);
/// A message with both lines, if the reads of one image have different constant samplers.
std::optional<std::string> two_samplers_fault(const std::vector<TextureRead>& reads);

}  // namespace textune
