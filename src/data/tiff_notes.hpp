#pragma once

#include <span>

#include "data/file_array.hpp"

namespace textune {

struct TiffStack {
  /// This exceeds the page count where a file has one page, and the other slices follow its texels.
  std::int64_t slices = 0;
  bool are_channels = false;
};

/// Reads what ImageJ, OME and tifffile note about a stack in the descriptions of a TIFF file's
/// pages. Throws InputError if the pages span several axes, or some are missing.
TiffStack read_tiff_notes(std::span<const std::string> descriptions, const FileArray& page,
                          const std::filesystem::path& file);

}  // namespace textune
