#include "backends/cuda/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "backends/cuda/backend.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/nvrtc_search.hpp"
#include "backends/disk_cache.hpp"
#include "model/error.hpp"

namespace textune::cuda {
namespace {

constexpr int oldest_sm_in_cuda_13 = 75;
constexpr int own_cache_since = 12090;

bool knows(const Nvrtc& nvrtc, int sm) {
  return std::ranges::binary_search(nvrtc.architectures, sm);
}

std::string how_to_install(bool needs_12) {
  return fmt::format(
      "install the CUDA {} toolkit or `pip install nvidia-cuda-nvrtc{}` (in a checkout, run "
      "scripts/setup), or set TEXTUNE_NVRTC",
      needs_12 ? 12 : 13, needs_12 ? "-cu12" : "");
}

[[noreturn]] void throw_no_nvrtc(const std::string& purpose, bool needs_12) {
  throw UnavailableError(fmt::format("no NVRTC suits {}: {}; {}", purpose, nvrtc_search_report(),
                                     how_to_install(needs_12)));
}

// Patch releases share a version number, so the file has to tell them apart.
std::string identity_of(const Nvrtc& nvrtc) {
  std::error_code ignored;
  return fmt::format(
      "NVRTC {} of {} bytes, written at {}", nvrtc.version,
      std::filesystem::file_size(nvrtc.path, ignored),
      std::filesystem::last_write_time(nvrtc.path, ignored).time_since_epoch().count());
}

/// Lets a build wait for the same program's compile on another thread, and not repeat it.
std::mutex& lock_for(const std::string& key) {
  static std::array<std::mutex, 251> locks;
  return locks[std::hash<std::string>{}(key) % locks.size()];
}

}  // namespace

Compiler Compiler::for_gpu(int sm, int driver_version) {
  // A cubin loads on any driver of NVRTC's major version or later.
  const Nvrtc* exact = find_nvrtc([&](const Nvrtc& nvrtc) {
    return knows(nvrtc, sm) && nvrtc.version / 1000 <= driver_version / 1000;
  });
  if (exact != nullptr) return {*exact, sm, false};
  // PTX needs a driver at least as new as NVRTC, and then runs on any later GPU.
  const Nvrtc* older = find_nvrtc([&](const Nvrtc& nvrtc) {
    return nvrtc.architectures.front() < sm && nvrtc.version <= driver_version;
  });
  if (older != nullptr)
    return {*older, *(std::ranges::lower_bound(older->architectures, sm) - 1), true};
  throw_no_nvrtc(fmt::format("sm_{} with a CUDA {} driver", sm, version_text(driver_version)),
                 sm < oldest_sm_in_cuda_13 || driver_version < 13000);
}

Compiler Compiler::for_ptx(int sm) {
  const Nvrtc* nvrtc = find_nvrtc([&](const Nvrtc& found) { return knows(found, sm); });
  if (nvrtc == nullptr) throw_no_nvrtc(fmt::format("sm_{}", sm), sm < oldest_sm_in_cuda_13);
  return {*nvrtc, sm, true};
}

std::string Compiler::name() const { return "NVRTC " + version_text(nvrtc_->version); }

std::vector<std::string> Compiler::full_options(const std::vector<std::string>& options) const {
  std::vector<std::string> all{
      fmt::format("--gpu-architecture={}_{}", makes_ptx_ ? "compute" : "sm", sm_),
      "--disable-warnings"};
  // NVRTC's own cache would start the driver, and make cold timings warm.
  if (nvrtc_->version >= own_cache_since) all.emplace_back("--no-cache");
  all.insert(all.end(), options.begin(), options.end());
  return all;
}

std::string Compiler::compile(const std::string& source,
                              const std::vector<std::string>& options) const {
  std::vector<std::string> all = full_options(options);
  if (!is_self_contained(source, options)) {
    for (const auto& folder : include_folders_near(nvrtc_->path))
      all.push_back("-I" + folder.string());
    return nvrtc_->run(source, all, makes_ptx_);
  }
  const std::string key = program_key(identity_of(*nvrtc_), all, source);
  const std::scoped_lock lock(lock_for(key));
  const DiskCache cache = DiskCache::from_environment();
  if (auto code = cache.load(key)) return *std::move(code);
  std::string code = nvrtc_->run(source, all, makes_ptx_);
  cache.store(key, code);
  return code;
}

std::string missing_nvrtc() {
  if (find_nvrtc([](const Nvrtc&) { return true; }) != nullptr) return {};
  return fmt::format("NVRTC, which NVIDIA GPUs and `check --dump` need: {}; {}",
                     nvrtc_search_report(), how_to_install(false));
}

}  // namespace textune::cuda
