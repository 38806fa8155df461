#pragma once

#include <string_view>

namespace textune {

/// An NVTX range named "phase: detail", open until the end of the scope.
/// It costs next to nothing unless a profiler is attached.
class TraceRange {
 public:
  explicit TraceRange(std::string_view phase, std::string_view detail = {});
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
  ~TraceRange();
};

}  // namespace textune
