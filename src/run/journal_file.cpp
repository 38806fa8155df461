#include "run/journal_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <thread>

#include "model/error.hpp"
#include "results/atomic_file.hpp"
#include "setup/stopwatch.hpp"

namespace textune {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_output(const fs::path& output, const std::string& why) {
  throw InputError(
      fmt::format("{}: can't be written: {}; give -o another path", output.string(), why));
}

bool is_linked_at(const FileDescriptor& file, const fs::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file.get(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

std::string journal_bytes(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

bool holds_cases(const fs::path& path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.find("\"case\":") != std::string::npos) return true;
  }
  return false;
}

void check_same_run(const RunIdentity& found, const RunIdentity& wanted, const fs::path& path) {
  for (const auto& [key, value] : wanted) {
    const std::string before = found.contains(key) ? found.at(key) : "";
    if (before == value) continue;
    throw InputError(
        fmt::format("{}: can't resume a journal from another {} (\"{}\", now \"{}\"); leave out "
                    "--resume to start afresh",
                    path.string(), key, before, value));
  }
}

}  // namespace

JournalFile::JournalFile(const fs::path& output) : path_(output.string() + ".journal") {
  if (output.empty()) return;
  check_writable(output);
  if (!fs::is_other(output)) lock(output);
}

void JournalFile::lock(const fs::path& output) {
  // A run that was killed a moment ago may not have let go yet.
  constexpr double grace_s = 1;
  for (const Stopwatch waiting; waiting.elapsed_s() < grace_s;) {
    FileDescriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file) refuse_output(output, std::strerror(errno));
    // Some cluster file systems have no locks, and the results are replaced atomically even so.
    const bool taken = flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // A run that finishes removes its journal, which leaves a lock on nothing.
    if (!taken && is_linked_at(file, path_)) {
      file_ = std::move(file);
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  throw InputError(fmt::format(
      "{}: another run is writing it; wait for that, or give -o another path", output.string()));
}

JournalFile::~JournalFile() {
  if (file_ && !holds_cases(path_)) discard();
}

Journal JournalFile::begin(const RunIdentity& identity, bool resume,
                           const std::function<void(const std::string&)>& tell) {
  Journal kept;
  if (file_ && holds_cases(path_)) {
    if (resume) {
      kept = parse_journal(journal_bytes(path_), path_.string());
    } else {
      set_aside(tell);
    }
  }
  if (const std::size_t count = kept.case_count(); count > 0) {
    check_same_run(kept.identity, identity, path_);
    tell(fmt::format("resuming: kept {} case{} from {}", count, count == 1 ? "" : "s",
                     path_.string()));
  } else {
    kept = {};
    if (resume) tell("nothing to resume: kept 0 cases, starting afresh");
  }
  if (file_ && ftruncate(file_.get(), static_cast<off_t>(kept.intact_bytes)) != 0) fail(errno);
  if (kept.intact_bytes == 0) append(header_line(identity));
  return kept;
}

/// Forgetting --resume must not cost a night's work, however often it happens.
void JournalFile::set_aside(const std::function<void(const std::string&)>& tell) {
  fs::path spare = path_.string() + ".old";
  for (int copy = 2; fs::exists(fs::symlink_status(spare)); ++copy)
    spare = fmt::format("{}.old.{}", path_.string(), copy);
  write_file_atomically(spare, journal_bytes(path_));
  tell(fmt::format(
      "starting afresh; to continue the interrupted run instead, rename {} to {} and add --resume",
      spare.string(), path_.string()));
}

void JournalFile::append(const std::string& line, bool sync) {
  if (!file_) return;
  const std::lock_guard guard(mutex_);
  // Nothing may follow a line that was torn, even if space has come free.
  for (std::string_view rest = line; !rest.empty() && write_error_ == 0;) {
    const ssize_t written = write(file_.get(), rest.data(), rest.size());
    if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    if (written < 0 && errno != EINTR) write_error_ = errno;
  }
  if (sync && write_error_ == 0 && fdatasync(file_.get()) != 0 && errno != EINVAL)
    write_error_ = errno;
  if (write_error_ != 0) fail(write_error_);
}

void JournalFile::discard() {
  if (file_) unlink(path_.c_str());
  file_ = {};
}

void JournalFile::fail(int error) const {
  throw InputError(fmt::format("{}: can't be written: {}; make room, then run again with --resume",
                               path_.string(), std::strerror(error)));
}

}  // namespace textune
