#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/results.hpp"

// The data and kernel files that results name. Their paths are absolute in memory, and relative to
// the results file on disk, so that results which move with a checkout name that checkout's files.
namespace textune {

/// Turns paths from their form in memory to their form in one results file, and back.
class PathBase {
 public:
  /// A pipe lies in no folder, so paths that are written to one stay absolute, and relative paths
  /// that are read from one start at the current folder.
  explicit PathBase(const std::filesystem::path& results_file);

  [[nodiscard]] std::string stored(const std::string& path) const;
  [[nodiscard]] std::string resolved(const std::string& path) const;

 private:
  std::filesystem::path folder_;
  bool is_pipe_;
};

/// Rewrites the paths in problems that are given as JSON text. It remembers the last problem, since
/// a problem's cases follow each other.
class ProblemPaths {
 public:
  using Rewrite = std::function<std::string(const std::string&)>;
  explicit ProblemPaths(Rewrite rewrite) : rewrite_(std::move(rewrite)) {}

  const std::string& rewritten(const std::string& problem);

 private:
  Rewrite rewrite_;
  std::string last_;
  std::string last_rewritten_;
};

/// The files that the cases read, and the files that their kernels include as they are now on disk.
std::set<std::string> files_named_by(std::span<const Case> cases);

/// Each regular file among `paths`, with a hash of its contents. Throws InputError.
std::vector<FileRecord> record_files(const std::set<std::string>& paths);

/// Whether `earlier` lists the file's path, but never with the hash that the file has now.
bool has_changed(const FileRecord& file, std::span<const FileRecord> earlier);

}  // namespace textune
