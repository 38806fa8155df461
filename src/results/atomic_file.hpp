#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace textune {

/// Replaces a file in one step: readers, and a crash, find the old contents or the new.
/// It creates the file's folder, follows a symbolic link, and appends to a device, a pipe or a
/// log that others write too. Every member throws InputError, which names the file and the system's
/// reason.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without `commit`, the old file stays as it was.
  ~AtomicFile();

  void write(std::string_view text);
  void commit();

 private:
  [[noreturn]] void fail(int error_number) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty when writing straight to the target.
  std::FILE* stream_ = nullptr;
};

void write_file_atomically(const std::filesystem::path& path, std::string_view text);

/// Fails now, and not after a long run, if the file can't be replaced. It leaves the file alone.
void check_writable(const std::filesystem::path& path);

}  // namespace textune
