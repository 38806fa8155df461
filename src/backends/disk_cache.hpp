#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace textune {

/// Compiled programs and probe results, shared between processes. It never fails: an entry that
/// is damaged or can't be written is a miss.
class DiskCache {
 public:
  DiskCache(std::filesystem::path folder, std::uintmax_t limit_bytes);

  /// In TEXTUNE_CACHE_DIR, else the user's cache folder; TEXTUNE_CACHE_MB bounds it.
  static DiskCache from_environment();

  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

  /// For a runtime that keeps its own cache, a folder for each program two levels down. Those
  /// count towards the limit and are evicted like any entry.
  [[nodiscard]] std::filesystem::path runtime_folder() const {
    return folder_.empty() ? folder_ : folder_ / "pocl";
  }

  /// Removes the entries used longest ago until the rest fit the limit.
  void trim() const;
  /// The same, unless some process did it in the last few minutes.
  void trim_when_due() const;

 private:
  [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;

  std::filesystem::path folder_;  ///< Empty where there is nowhere to keep a cache.
  std::uintmax_t limit_bytes_;
};

/// What is in a cache's folder. Other processes add and remove entries meanwhile, so no error is
/// worth reporting.
std::vector<std::filesystem::path> children_of(const std::filesystem::path& folder);

std::string program_key(std::string_view compiler, const std::vector<std::string>& options,
                        std::string_view source);

/// False where the source includes files, whose text the key would not cover.
bool is_self_contained(std::string_view source, const std::vector<std::string>& options);

}  // namespace textune
