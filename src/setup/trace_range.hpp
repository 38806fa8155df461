#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace textune {

/// An NVTX range named "phase: detail", open until the end of the scope.
/// It costs next to nothing unless a profiler is attached. Where TEXTUNE_PHASES names a file, each
/// range also appends a line to that: the process, the start and end in seconds, and the phase.
class TraceRange {
 public:
  explicit TraceRange(std::string_view phase, std::string_view detail = {});
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
  ~TraceRange();

  /// The names of this thread's open ranges, outermost first, for a device that labels its
  /// commands.
  static const std::vector<std::string>& open_names();

 private:
  double start_s_;
};

}  // namespace textune
