#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "data/own_prefix.hpp"

// The places in which textune looks for the compilers and drivers that it loads at run time.
namespace textune {

using Paths = std::vector<std::filesystem::path>;

/// The path that an environment variable holds. It is empty if the variable is not set.
std::filesystem::path path_in(const char* variable);
/// The children of `folder` whose names start with `prefix`, last name first.
Paths starting_with(const std::filesystem::path& folder, std::string_view prefix);

/// The environment that scripts/setup makes, if this program was built in a checkout.
std::filesystem::path checkout_environment();

/// The folders of libraries under a prefix, such as a toolkit or a conda environment. They include
/// the `wheel_folders` within each of the prefix's site-packages.
Paths library_folders(const std::filesystem::path& prefix, const Paths& wheel_folders);
/// Those folders for this program's own installation, for the active Python and conda environments,
/// and for the prefixes that `variables` name, in that order.
Paths chosen_library_folders(const Paths& wheel_folders, std::vector<const char*> variables);

}  // namespace textune
