#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "io/problem_data.hpp"

namespace textune {

/// What a spec's files hold, by their headers, each read once however many problems name it.
class SpecFiles {
 public:
  explicit SpecFiles(const std::set<std::string>& paths);

  /// The path, marked if need be so that ids tell it from another file of the same name.
  [[nodiscard]] const std::string& marked(const std::string& path) const;

  std::optional<DataDescription> describe(const std::string& path, std::optional<ImageType> type);
  /// Nothing where the file can't be read as that type.
  std::optional<DataDescription> try_describe(const std::string& path, ImageType type);
  TableShapes table_shapes(const Problem& problem);

 private:
  std::map<std::string, std::string> marked_;
  std::mutex reading_;
  using Reading = std::pair<std::string, std::optional<ImageType>>;
  std::map<Reading, std::optional<DataDescription>> descriptions_;
  std::set<Reading> misfits_;
  std::map<std::string, std::vector<std::int64_t>> shapes_;
};

}  // namespace textune
