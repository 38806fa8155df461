#include "backends/search_paths.hpp"

#include <algorithm>
#include <cstdlib>

namespace textune {

std::filesystem::path path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

Paths starting_with(const std::filesystem::path& folder, std::string_view prefix) {
  Paths found;
  std::error_code ignored;
  for (const auto& child : std::filesystem::directory_iterator(folder, ignored)) {
    if (child.path().filename().string().starts_with(prefix)) found.push_back(child.path());
  }
  std::ranges::sort(found, std::greater{});
  return found;
}

std::filesystem::path checkout_environment() { return own_prefix().parent_path() / ".venv"; }

Paths library_folders(const std::filesystem::path& prefix, const Paths& wheel_folders) {
  if (prefix.empty()) return {};
  Paths folders{prefix / "lib64", prefix / "lib"};
  for (const auto& python : starting_with(prefix / "lib", "python3")) {
    for (const auto& wheel : wheel_folders) folders.push_back(python / "site-packages" / wheel);
  }
  return folders;
}

Paths chosen_library_folders(const Paths& wheel_folders, std::vector<const char*> variables) {
  Paths folders;
  // pip installs this program as site-packages/textune/bin/textune.
  for (const auto& wheel : wheel_folders) folders.push_back(own_prefix().parent_path() / wheel);
  Paths prefixes{own_prefix(), checkout_environment()};
  variables.insert(variables.begin(), {"VIRTUAL_ENV", "CONDA_PREFIX"});
  for (const char* variable : variables) prefixes.push_back(path_in(variable));
  for (const auto& prefix : prefixes)
    std::ranges::copy(library_folders(prefix, wheel_folders), std::back_inserter(folders));
  return folders;
}

}  // namespace textune
