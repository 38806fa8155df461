#include "setup/trace_range.hpp"

#include <nvtx3/nvToolsExt.h>

namespace textune {
namespace {

thread_local std::vector<std::string> open_range_names;

}  // namespace

TraceRange::TraceRange(std::string_view phase, std::string_view detail) {
  std::string& name = open_range_names.emplace_back(phase);
  if (!detail.empty()) name.append(": ").append(detail);
  nvtxRangePushA(name.c_str());
}

TraceRange::~TraceRange() {
  nvtxRangePop();
  open_range_names.pop_back();
}

const std::vector<std::string>& TraceRange::open_names() { return open_range_names; }

}  // namespace textune
