#include "setup/disk_cache.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace textune {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t default_limit_mb = 1024;
constexpr auto trim_interval = std::chrono::minutes(5);

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(text));
}

// An entry holds its whole key, so two keys with one digest can't be taken for each other.
std::string entry_head(std::string_view key) {
  return fmt::format("textune cache 1\n{}\n{}", key.size(), key);
}

fs::path path_from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? fs::path() : fs::path(value);
}

fs::path default_folder() {
  std::error_code ignored;
  if (auto given = path_from_environment("TEXTUNE_CACHE_DIR"); !given.empty()) {
    return fs::absolute(given, ignored);
  }
  if (auto caches = path_from_environment("XDG_CACHE_HOME"); !caches.empty()) {
    return caches / "textune";
  }
  const auto home = path_from_environment("HOME");
  return home.empty() ? home : home / ".cache/textune";
}

struct CacheEntry {
  fs::path path;
  fs::file_time_type used = fs::file_time_type::min();
  std::uintmax_t bytes = 0;
};

void remove_quietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

// PoCL leaves one behind in every process.
bool is_abandoned_draft(const fs::path& path) {
  std::error_code error;
  const auto written = fs::last_write_time(path, error);
  return !error && path.filename().string().starts_with("tempfile") &&
         fs::file_time_type::clock::now() - written > std::chrono::hours(1);
}

void weigh(const fs::path& path, CacheEntry& entry) {
  std::error_code error;
  if (fs::is_directory(fs::symlink_status(path, error))) {
    for (const auto& child : children_of(path)) weigh(child, entry);
    return;
  }
  const auto bytes = fs::file_size(path, error);
  if (error) return;
  entry.bytes += bytes;
  entry.used = std::max(entry.used, fs::last_write_time(path, error));
}

}  // namespace

std::vector<fs::path> children_of(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    children.push_back(at->path());
  }
  return children;
}

DiskCache::DiskCache(fs::path folder, std::uintmax_t limit_bytes)
    : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

DiskCache DiskCache::from_environment() {
  const char* given_mb = std::getenv("TEXTUNE_CACHE_MB");
  const std::uintmax_t limit_mb = given_mb == nullptr ? 0 : std::strtoul(given_mb, nullptr, 10);
  return {default_folder(), (limit_mb == 0 ? default_limit_mb : limit_mb) << 20};
}

fs::path DiskCache::path_of(std::string_view key) const {
  return folder_ / "entries" / (digest(key) + ".entry");
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path path = path_of(key);
  std::ostringstream whole;
  whole << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string head = entry_head(key);
  std::string_view rest = whole.view();
  const std::size_t digest_size = digest("").size();
  if (!rest.starts_with(head) || rest.size() < head.size() + digest_size) return std::nullopt;
  rest.remove_prefix(head.size());
  const std::string_view value = rest.substr(digest_size);
  if (!rest.starts_with(digest(value))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return std::string(value);
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (folder_.empty()) return;
  const fs::path path = path_of(key);
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  std::string draft = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return;
  close(descriptor);
  std::ofstream file(draft, std::ios::binary);
  file << entry_head(key) << digest(value) << value;
  file.close();
  if (file) fs::rename(draft, path, error);
  if (!file || error) fs::remove(draft, error);
  trim_when_due();
}

void DiskCache::trim() const {
  if (folder_.empty()) return;
  std::vector<CacheEntry> entries;
  for (const auto& path : children_of(folder_ / "entries")) {
    if (path.filename().string().find(".entry") != std::string::npos) entries.push_back({path});
  }
  for (const auto& bucket : children_of(runtime_folder())) {
    if (is_abandoned_draft(bucket)) remove_quietly(bucket);
    for (const auto& path : children_of(bucket)) entries.push_back({path});
  }
  for (auto& entry : entries) weigh(entry.path, entry);
  std::ranges::sort(entries, std::greater{}, &CacheEntry::used);
  std::uintmax_t total_bytes = 0;
  for (const auto& entry : entries) {
    total_bytes += entry.bytes;
    if (total_bytes > limit_bytes_ && entry.bytes > 0) remove_quietly(entry.path);
  }
}

void DiskCache::trim_when_due() const {
  if (folder_.empty()) return;
  const fs::path stamp = folder_ / "trimmed";
  std::error_code missing;
  const auto last = fs::last_write_time(stamp, missing);
  if (!missing && fs::file_time_type::clock::now() - last < trim_interval) return;
  if (std::ofstream(stamp) << '\n') trim();
}

std::string program_key(std::string_view compiler, const std::vector<std::string>& options,
                        std::string_view source) {
  std::string key(compiler);
  for (const auto& option : options) key.append(1, '\0').append(option);
  return key.append(2, '\0').append(source);
}

bool is_self_contained(std::string_view source, const std::vector<std::string>& options) {
  for (auto at = source.find("include"); at != std::string_view::npos;
       at = source.find("include", at + 1)) {
    const auto before = source.substr(0, at).find_last_not_of(" \t");
    if (before != std::string_view::npos && source[before] == '#') return false;
  }
  return std::ranges::none_of(options, [](const std::string& option) {
    return option.starts_with("--pre-include") || option.starts_with("-include");
  });
}

}  // namespace textune
