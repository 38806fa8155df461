#pragma once

#include "model/format.hpp"

// The host's side of kernels/formats, behind `decode` and `encode`.
namespace textune {

Texel decode_encoded(Format format, const std::byte* block, int within);
/// The encoding must be one of the two that pack three floats.
std::uint32_t packed_floats(Encoding encoding, const Texel& value);

}  // namespace textune
