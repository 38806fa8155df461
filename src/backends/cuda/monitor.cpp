#include "backends/cuda/monitor.hpp"

#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <set>
#include <span>

#include "backends/shared_library.hpp"
#include "backends/tenants.hpp"

// nvml.h is not part of every toolkit, so the few calls that are used are declared here, as that
// of CUDA 12.9 has them.
namespace textune::cuda {
namespace {

/// Each returns 0 on success, and is null where the library or the function is missing.
struct Nvml {
  using ListProcesses = int(void* gpu, unsigned* count, void* records);
  int (*release)(char* text, unsigned size) = nullptr;
  int (*gpu_at)(const char* pci_bus_id, void** gpu) = nullptr;
  int (*throttle_reasons)(void* gpu, unsigned long long* reasons) = nullptr;
  int (*clock_mhz)(void* gpu, int which, unsigned* mhz) = nullptr;
  ListProcesses* compute_processes = nullptr;
  ListProcesses* graphics_processes = nullptr;
  /// The size of a process's record, which starts with its id.
  std::size_t record_bytes = 24;
};

Nvml load_nvml() {
  Nvml api;
  std::string ignored;
  const auto library = SharedLibrary::open("libnvidia-ml.so.1", ignored);
  int (*init)() = nullptr;
  if (!library || !library->find("nvmlInit_v2", init) || init() != 0) return api;
  library->find("nvmlSystemGetDriverVersion", api.release);
  library->find("nvmlDeviceGetHandleByPciBusId_v2", api.gpu_at);
  if (!library->find("nvmlDeviceGetCurrentClocksEventReasons", api.throttle_reasons)) {
    library->find("nvmlDeviceGetCurrentClocksThrottleReasons", api.throttle_reasons);
  }
  library->find("nvmlDeviceGetClockInfo", api.clock_mhz);
  library->find("nvmlDeviceGetComputeRunningProcesses_v3", api.compute_processes);
  library->find("nvmlDeviceGetGraphicsRunningProcesses_v3", api.graphics_processes);
  // Early 535 drivers added a field to the record, and later ones moved it to a call of its own.
  void (*present)() = nullptr;
  if (library->find("nvmlDeviceGetConfComputeMemSizeInfo", present) &&
      !library->find("nvmlDeviceGetRunningProcessDetailList", present)) {
    api.record_bytes = 32;
  }
  return api;
}

const Nvml& nvml() {
  static const Nvml api = load_nvml();
  return api;
}

std::set<unsigned> pids_on(void* gpu, Nvml::ListProcesses* list) {
  unsigned count = 256;
  std::vector<std::array<std::uint64_t, 4>> room(count);  // Enough for either size of record.
  std::set<unsigned> pids;
  if (gpu == nullptr || list == nullptr || list(gpu, &count, room.data()) != 0) return pids;
  const std::span<const std::byte> records = std::as_bytes(std::span(room));
  for (unsigned i = 0; i < count; ++i) {
    unsigned pid = 0;
    std::memcpy(&pid, &records[i * nvml().record_bytes], sizeof pid);
    pids.insert(pid);
  }
  return pids;
}

}  // namespace

Monitor::Monitor(const std::string& pci_bus_id) {
  if (nvml().gpu_at == nullptr || nvml().gpu_at(pci_bus_id.c_str(), &gpu_) != 0) gpu_ = nullptr;
}

std::optional<double> Monitor::clock_mhz() const {
  constexpr int multiprocessor_clock = 1;
  unsigned mhz = 0;
  if (gpu_ == nullptr || nvml().clock_mhz == nullptr) return std::nullopt;
  if (nvml().clock_mhz(gpu_, multiprocessor_clock, &mhz) != 0 || mhz == 0) return std::nullopt;
  return mhz;
}

bool Monitor::is_throttled(double rated_mhz) const {
  // The power cap, hardware slowdown, the two thermal slowdowns and the power brake; not idling.
  constexpr unsigned long long slowdowns = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
  unsigned long long reasons = 0;
  if (gpu_ == nullptr || nvml().throttle_reasons == nullptr) return false;
  if (nvml().throttle_reasons(gpu_, &reasons) != 0 || (reasons & slowdowns) == 0) return false;
  // Many cards sit at their power cap in all normal use, at close to full speed.
  return clock_mhz().value_or(0) < 0.9 * rated_mhz;
}

std::vector<std::string> Monitor::other_tenants() const {
  std::set<unsigned> pids = pids_on(gpu_, nvml().compute_processes);
  // Inside a container NVML gives the host's process ids, and one of them is this process.
  const bool foreign_ids = !pids.empty() && !pids.contains(getpid());
  pids.merge(pids_on(gpu_, nvml().graphics_processes));
  if (foreign_ids) {
    if (pids.size() == 1) return {};
    return {tenants_outside_container(pids.size() - 1)};
  }
  pids.erase(getpid());
  std::vector<std::string> tenants;
  tenants.reserve(pids.size());
  for (const unsigned pid : pids) tenants.push_back(tenant_with_pid(pid));
  return tenants;
}

std::string Monitor::driver_release() {
  std::array<char, 81> text{};
  if (nvml().release == nullptr || nvml().release(text.data(), text.size() - 1) != 0) return {};
  return text.data();
}

}  // namespace textune::cuda
