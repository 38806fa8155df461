#pragma once

#include <span>

#include "data/file_array.hpp"

namespace textune {

struct TiffStack {
  /// More than the pages where only the first slice has one, and the rest follow its texels.
  std::int64_t slices = 0;
  bool are_channels = false;
};

/// What ImageJ, OME and tifffile say of a stack in its pages' descriptions, which the pages alone
/// don't show. Throws InputError where the pages span several axes, or some are missing.
TiffStack read_tiff_notes(std::span<const std::string> descriptions, const FileArray& page,
                          const std::filesystem::path& file);

}  // namespace textune
