#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "data/problem_data.hpp"

namespace textune {

/// What a spec's files hold, by their headers, each read once however many problems name it.
class SpecFiles {
 public:
  explicit SpecFiles(const std::set<std::string>& paths);

  /// The path, marked if need be so that ids tell it from another file of the same name.
  [[nodiscard]] const std::string& marked(const std::string& path) const;

  std::optional<DataDescription> describe(const std::string& path, const ImageHints& hints);
  /// Whether `describe` has found it to be raw bytes.
  bool is_raw(const std::string& path);
  /// For two files or more.
  FilePer file_per(const std::vector<std::string>& paths);
  TableShapes table_shapes(const Problem& problem);

 private:
  std::map<std::string, std::string> marked_;
  std::mutex reading_;
  /// By a fingerprint of the path and the hints.
  std::map<std::uint64_t, std::optional<DataDescription>> descriptions_;
  std::set<std::string> raw_;
  std::map<std::pair<std::string, std::string>, FilePer> lists_;
  std::map<std::string, std::vector<std::int64_t>> shapes_;
};

}  // namespace textune
