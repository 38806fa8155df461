#pragma once

#include <filesystem>

#include "backends/backend.hpp"

namespace textune::opencl {

/// The loader passes over a driver that fails to load, and says nothing. This loads each driver
/// that is registered with the loader at `loader`, and notes in `found` why it fails. Where
/// `no_devices`, it also says which drivers there are, or what to install.
void explain_drivers(const std::filesystem::path& loader, bool no_devices, Survey& found);

}  // namespace textune::opencl
