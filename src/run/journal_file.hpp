#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "measure/file_descriptor.hpp"
#include "results/journal.hpp"

namespace textune {

/// The journal beside a results file. It is also the lock that keeps a second run from writing
/// those results. Every function throws InputError if the disk refuses.
class JournalFile {
 public:
  /// Checks that `output` can be written and that no other run is writing it. An output that is
  /// empty, or a pipe or device, gets no journal, and then nothing here has any effect.
  explicit JournalFile(const std::filesystem::path& output);
  ~JournalFile();

  /// Starts the journal, or with `resume` continues it, and returns what it holds.
  Journal begin(const RunIdentity& identity, bool resume,
                const std::function<void(const std::string&)>& tell);
  /// Several threads may call this. The line survives a crash of the process, and with `sync` a
  /// crash of the host.
  void append(const std::string& line, bool sync = false);
  /// Removes the journal, which is of no more use once the results are written.
  void discard();

  [[nodiscard]] bool exists() const { return static_cast<bool>(file_); }

 private:
  void lock(const std::filesystem::path& output);
  void set_aside(const std::function<void(const std::string&)>& tell);
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  FileDescriptor file_;
  std::mutex mutex_;
  int write_error_ = 0;
};

}  // namespace textune
