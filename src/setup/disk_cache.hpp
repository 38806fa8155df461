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

  /// Opens the cache in TEXTUNE_CACHE_DIR, or else in the user's cache folder. TEXTUNE_CACHE_MB
  /// sets its limit.
  static DiskCache from_environment();

  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

  /// The folder for PoCL's own cache, which keeps each program in a folder two levels down. Those
  /// count towards the limit, and are evicted like any entry.
  [[nodiscard]] std::filesystem::path runtime_folder() const {
    return folder_.empty() ? folder_ : folder_ / "pocl";
  }

  /// Removes the entries used longest ago until the rest fit the limit.
  void trim() const;
  /// Calls `trim`, unless some process has done so in the last few minutes.
  void trim_when_due() const;

 private:
  [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;

  std::filesystem::path folder_;  ///< It is empty where there is nowhere to keep a cache.
  std::uintmax_t limit_bytes_;
};

/// Lists what is in a cache's folder. It ignores errors, since other processes add and remove
/// entries meanwhile.
std::vector<std::filesystem::path> children_of(const std::filesystem::path& folder);

std::string program_key(std::string_view compiler, const std::vector<std::string>& options,
                        std::string_view source);

/// Whether a program may be cached. One that includes files may not, since its key would not cover
/// their text.
bool is_self_contained(std::string_view source, const std::vector<std::string>& options);

}  // namespace textune
