#include "setup/trace_range.hpp"

#include <nvtx3/nvToolsExt.h>

#include <string>

namespace textune {

TraceRange::TraceRange(std::string_view phase, std::string_view detail) {
  std::string name(phase);
  if (!detail.empty()) name.append(": ").append(detail);
  nvtxRangePushA(name.c_str());
}

TraceRange::~TraceRange() { nvtxRangePop(); }

}  // namespace textune
