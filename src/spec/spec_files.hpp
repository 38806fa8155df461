#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "data/problem_data.hpp"
#include "source/kernel_reading.hpp"

namespace textune {

/// Caches what the headers of a spec's data files say, so that many problems can share one reading.
class SpecFiles {
 public:
  explicit SpecFiles(const std::set<std::string>& paths);

  /// Case ids usually show only a file's name. If the spec has two files of one name, this puts
  /// `shown_path_mark` into the path, so that ids show enough of it to tell them apart.
  [[nodiscard]] const std::string& marked(const std::string& path) const;

  std::optional<DataDescription> describe(const std::string& path, const ImageHints& hints);
  /// Whether an earlier call of `describe` found the file to be raw bytes.
  bool is_raw(const std::string& path);
  /// Whether a list of two or more files holds slices or mip levels.
  FilePer file_per(const std::vector<std::string>& paths);
  TableShapes table_shapes(const Problem& problem);
  /// How a kernel reads its textures. There are no reads unless it is taken as written.
  const std::vector<TextureRead>& reads_of(const std::shared_ptr<const UserKernel>& kernel);

 private:
  std::map<std::string, std::string> marked_;
  std::mutex reading_;
  /// The key is a fingerprint of the path and the hints.
  std::map<std::uint64_t, std::optional<DataDescription>> descriptions_;
  std::set<std::string> raw_;
  std::map<std::pair<std::string, std::string>, FilePer> lists_;
  std::map<std::string, std::vector<std::int64_t>> shapes_;
  std::map<std::shared_ptr<const UserKernel>, std::vector<TextureRead>> reads_;
};

}  // namespace textune
