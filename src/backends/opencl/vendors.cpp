#include "backends/opencl/vendors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "backends/shared_library.hpp"
#include "setup/disk_cache.hpp"

namespace textune::opencl {
namespace {

struct RegisteredDriver {
  std::string library;
  std::string origin;  ///< The file or variable that names it.
};

std::string loader_setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// A conda environment's loader has a folder of its own.
std::filesystem::path vendors_folder(const std::filesystem::path& loader) {
  std::error_code ignored;
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (std::filesystem::is_directory(loader_setting(name), ignored)) return loader_setting(name);
  }
  const auto own = loader.parent_path().parent_path() / "etc/OpenCL/vendors";
  return std::filesystem::is_directory(own, ignored) ? own : "/etc/OpenCL/vendors";
}

RegisteredDriver driver_named_in(const std::filesystem::path& file) {
  std::string library;
  std::getline(std::ifstream(file), library);
  return {library, file};
}

/// OCL_ICD_VENDORS names a folder, one .icd file or one library. OCL_ICD_FILENAMES adds libraries.
std::vector<RegisteredDriver> registered_drivers(const std::filesystem::path& folder) {
  std::vector<RegisteredDriver> drivers;
  std::istringstream added(loader_setting("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(added, library, ':');)
    drivers.push_back({library, "OCL_ICD_FILENAMES"});
  const std::string chosen = loader_setting("OCL_ICD_VENDORS");
  std::error_code ignored;
  if (chosen.ends_with(".icd")) {
    drivers.push_back(driver_named_in(std::filesystem::exists(chosen, ignored)
                                          ? std::filesystem::path(chosen)
                                          : folder / chosen));
  } else if (!chosen.empty() && chosen != folder) {
    drivers.push_back({chosen, "OCL_ICD_VENDORS"});
  } else {
    std::vector<std::filesystem::path> files = children_of(folder);
    std::ranges::sort(files);
    for (const auto& file : files) {
      if (file.extension() == ".icd") drivers.push_back(driver_named_in(file));
    }
  }
  std::erase_if(drivers, [](const RegisteredDriver& driver) { return driver.library.empty(); });
  return drivers;
}

}  // namespace

void explain_drivers(const std::filesystem::path& loader, bool no_devices, Survey& found) {
  const std::filesystem::path folder = vendors_folder(loader);
  std::vector<std::string> loaded;
  bool any_broken = false;
  for (const auto& [library, origin] : registered_drivers(folder)) {
    std::string why_not;
    if (SharedLibrary::open(library, why_not)) {
      loaded.push_back(library);
    } else if (SharedLibrary::is_absent(library, why_not)) {
      found.missing.push_back(
          fmt::format("OpenCL: {} names {}, which was not found; reinstall that driver, or add its "
                      "folder to LD_LIBRARY_PATH",
                      origin, library));
    } else {
      any_broken = true;
      found.unusable.push_back(fmt::format("OpenCL: the driver that {} names: {}", origin,
                                           SharedLibrary::describe_failure(library, why_not)));
    }
  }
  if (!no_devices || any_broken) return;
  found.missing.push_back(fmt::format(
      "OpenCL: {} install your GPU vendor's OpenCL driver, or PoCL for the CPU (apt install "
      "pocl-opencl-icd, or conda install pocl)",
      loaded.empty()
          ? fmt::format("looked for a runtime with a device in {} (or OCL_ICD_VENDORS);",
                        folder.string())
          : fmt::format("loaded {}, and found no device; `clinfo` may say why. For another device,",
                        fmt::join(loaded, " and "))));
}

}  // namespace textune::opencl
