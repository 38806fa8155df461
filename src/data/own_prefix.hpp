#pragma once

#include <filesystem>

namespace textune {

/// The folder above the one that holds this program, or the Python module that this code is in.
std::filesystem::path own_prefix();

}  // namespace textune
