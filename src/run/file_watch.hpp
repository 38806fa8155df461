#pragma once

#include <filesystem>
#include <vector>

#include "results/results.hpp"

namespace textune {

/// Notices an edit to a data or kernel file during a run. Each worker reads those files afresh, so
/// the run would otherwise pool the samples of two kernels under one id.
class FileWatch {
 public:
  explicit FileWatch(const std::vector<FileRecord>& files);

  /// Throws InputError where a file's contents are no longer those that were recorded.
  void check();

 private:
  struct Watched {
    FileRecord file;
    std::filesystem::file_time_type written;
  };
  std::vector<Watched> files_;
};

}  // namespace textune
