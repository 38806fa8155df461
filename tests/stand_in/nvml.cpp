#include <unistd.h>

#include <cstdio>
#include <sstream>

#include "stand_in/gpu_users.hpp"
#include "stand_in/settings.hpp"

namespace {

struct ProcessInfo {
  unsigned pid;
  unsigned long long memory_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
#ifdef EARLY_535
  unsigned long long protected_memory_bytes;
#endif
};

bool throttled = false;

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

#ifdef EARLY_535
// Those drivers are known by having this call, and lacking nvmlDeviceGetRunningProcessDetailList.
int nvmlDeviceGetConfComputeMemSizeInfo() { return 0; }
#endif

int nvmlSystemGetDriverVersion(char* text, unsigned size) {
  std::snprintf(text, size, "stand-in");
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*pci_bus_id*/, void** gpu) {
  *gpu = &throttled;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*gpu*/, unsigned long long* reasons) {
  constexpr unsigned long long idle = 0x1;
  constexpr unsigned long long too_hot = 0x40;
  static int calls = 0;
  const int every = stand_in::number_setting("THROTTLE_EVERY", 0);
  throttled = every > 0 && ++calls % every == 0;
  *reasons = throttled ? too_hot : idle;
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*gpu*/, int /*which*/, unsigned* mhz) {
  *mhz = throttled ? stand_in::clock_mhz / 2 : stand_in::clock_mhz;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* /*gpu*/, unsigned* count,
                                            ProcessInfo* processes) {
  std::stringstream pids;
  for (const unsigned pid : stand_in::other_gpu_users()) pids << pid << ' ';
  pids << getpid() << ' ' << stand_in::setting("TENANTS");
  const unsigned room = *count;
  *count = 0;
  for (unsigned pid = 0; *count < room && pids >> pid;) processes[(*count)++] = {pid};
  return 0;
}
}
