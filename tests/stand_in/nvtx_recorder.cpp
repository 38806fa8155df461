// Loaded through NVTX_INJECTION64_PATH, as a profiler is. Appends to STAND_IN_NVTX_LOG a line
// "PID push NAME" or "PID pop" for each end of a range.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <fstream>

#include "stand_in/settings.hpp"

namespace {

int record(const std::string& event) {
  std::ofstream(stand_in::setting("NVTX_LOG"), std::ios::app)
      << std::to_string(getpid()) + " " + event + "\n";
  return 0;
}

int on_push(const char* name) { return record(std::string("push ") + name); }
int on_pop() { return record("pop"); }

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) == 0) return 0;
  *table[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(on_push);
  *table[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(on_pop);
  return 1;
}
