#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "emit/header_language.hpp"
#include "setup/device.hpp"

// Everything that differs between back ends. Other code asks a Backend what it can do, and never
// which one it is.
namespace textune {

struct Survey {
  /// The usable devices. They are not yet probed, since that may cost a compile for each.
  std::vector<DeviceInfo> devices;
  /// Software that is missing, with what was looked for and what to install.
  std::vector<std::string> missing;
  /// GPUs that are there but can't be used, with the reason.
  std::vector<std::string> unusable;
};

/// Judges and compiles kernels for a device that isn't there.
struct OfflineCompiler {
  /// The documented limits of an architecture. Throws InputError for one that it doesn't know.
  DeviceInfo (*target)(const std::string& architecture);
  /// Gives a readable listing of the kernel `entry`, without the source's other kernels. Throws
  /// CompileError or UnavailableError.
  std::string (*compile)(const std::string& source, const std::vector<std::string>& options,
                         const std::string& architecture, const std::string& entry);
  std::string_view listing_extension;
  /// Compiles to machine code, and gives the facts of the launch's kernel. The launch needs only
  /// its entry, block and shared memory. Throws as `compile` does.
  KernelFacts (*facts)(const std::string& source, const std::vector<std::string>& options,
                       const std::string& architecture, const Launch& launch);
  /// The compiler's name and version. Throws UnavailableError.
  std::string (*name)(const std::string& architecture);
  /// Says what was looked for and what to install; it is empty where the compiler is there.
  std::string (*missing)();
};

/// Probing a device's textures may take seconds. Where it is left out, the device lacks them.
enum class Probes { all, without_textures };
constexpr std::string_view textures_not_probed = "they were not probed, since the spec reads none";

struct Backend {
  const Dialect& dialect;
  Survey (*survey)();
  std::unique_ptr<Device> (*open)(int index, Probes probes);
  /// Whether a GPU's `l2_bytes` is only an upper bound.
  bool bounds_gpu_caches = false;

  // A back end may lack any of the rest.

  const HeaderLanguage* header_language = nullptr;
  /// A device that most of this back end's surpass. A header is planned for it where the results
  /// come from another back end.
  DeviceInfo (*modest_device)() = nullptr;
  /// The device with what its probes found, which come from the disk cache where they can.
  DeviceInfo (*probed)(int index, Probes probes) = nullptr;
  const OfflineCompiler* offline = nullptr;
  /// Removes damaged files from a cache that the driver keeps and trusts, and says whether there
  /// were any. It visits the whole cache, so it is for use after a crash.
  bool (*repair_cache)(const DeviceInfo& device) = nullptr;
  /// The environment variable that names the folder in which the driver compiles.
  const char* compiler_folder_variable = nullptr;

  [[nodiscard]] std::string_view name() const { return dialect.name; }
};

/// Among devices of one class, those of an earlier back end are preferred.
std::span<const Backend* const> all_backends();
/// Returns null where no back end has that name.
const Backend* find_backend(std::string_view name);
/// The device must be one that this program has listed.
const Backend& backend_of(const DeviceInfo& device);

}  // namespace textune
