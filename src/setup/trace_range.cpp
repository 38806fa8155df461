#include "setup/trace_range.hpp"

#include <fmt/format.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace textune {
namespace {

thread_local std::vector<std::string> open_range_names;

/// This clock is the same in every process.
double steady_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::FILE* phases_file() {
  static const char* const path = std::getenv("TEXTUNE_PHASES");
  static std::FILE* const file = path == nullptr ? nullptr : std::fopen(path, "ae");
  return file;
}

}  // namespace

TraceRange::TraceRange(std::string_view phase, std::string_view detail) : start_s_(steady_s()) {
  std::string& name = open_range_names.emplace_back(phase);
  if (!detail.empty()) name.append(": ").append(detail);
  nvtxRangePushA(name.c_str());
}

TraceRange::~TraceRange() {
  nvtxRangePop();
  if (std::FILE* file = phases_file()) {
    const std::string& name = open_range_names.back();
    std::fputs(fmt::format("{}\t{:.6f}\t{:.6f}\t{}\n", getpid(), start_s_, steady_s(),
                           name.substr(0, name.find(':')))
                   .c_str(),
               file);
    std::fflush(file);
  }
  open_range_names.pop_back();
}

const std::vector<std::string>& TraceRange::open_names() { return open_range_names; }

}  // namespace textune
