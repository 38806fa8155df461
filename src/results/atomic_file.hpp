#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace textune {

/// Replaces a file in one step, so that a reader, or a crash, finds either the old contents or the
/// new. It creates the file's folder and follows a symbolic link. A device, a pipe or a log that
/// others write too is appended to instead. A failure throws InputError, which names the file and
/// the system's reason.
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
  /// This temporary file is renamed to the target on `commit`. The path is empty when appending.
  std::filesystem::path draft_;
  std::FILE* stream_ = nullptr;
};

void write_file_atomically(const std::filesystem::path& path, std::string_view text);

/// Throws InputError if the file can't be replaced, so that a long run fails at its start and not
/// at its end. The file is left alone.
void check_writable(const std::filesystem::path& path);

}  // namespace textune
