#include "results/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

#include "model/error.hpp"

namespace textune {
namespace fs = std::filesystem;
namespace {

// A rename outlasts a power cut only once its folder is on disk. Not every file system can do it.
void sync_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

/// `weakly_canonical` doesn't follow a link to a file that is yet to be written.
fs::path behind_links(fs::path path) {
  std::error_code error;
  for (int links = 0; links < 40 && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

/// Others write to these files too: the command's own streams, and a GitHub job's summary.
bool is_shared_log(const fs::path& path) {
  const char* summary = std::getenv("GITHUB_STEP_SUMMARY");
  std::error_code error;
  return path == "/dev/stdout" || path == "/dev/stderr" ||
         (summary != nullptr && fs::equivalent(path, summary, error));
}

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) fail(ENOENT);
  std::error_code error;
  const fs::file_status old = fs::status(path_, error);
  if (fs::is_directory(old) || !path_.has_filename()) fail(EISDIR);
  if (fs::is_other(old) || is_shared_log(path_)) {
    stream_ = std::fopen(path_.c_str(), "ae");
    if (stream_ == nullptr) fail(errno);
    return;
  }
  target_ = fs::weakly_canonical(behind_links(fs::absolute(path_)), error);
  if (!error) fs::create_directories(target_.parent_path(), error);
  if (error) fail(error.value());
  std::random_device entropy;
  draft_ = target_.parent_path() / fmt::format(".textune-{:08x}{:08x}.tmp", entropy(), entropy());
  stream_ = std::fopen(draft_.c_str(), "wxe");
  if (stream_ == nullptr) fail(errno);
  if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) fail(errno);
}

void AtomicFile::commit() {
  if (std::fflush(stream_) != 0) fail(errno);
  if (!draft_.empty() && ::fsync(::fileno(stream_)) != 0) fail(errno);
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail(errno);
  if (draft_.empty()) return;
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail(errno);
  draft_.clear();
  sync_folder(target_.parent_path());
}

void AtomicFile::fail(int error_number) const {
  const bool full = error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG;
  throw InputError(fmt::format("{}: can't write it: {}; {}", path_.string(),
                               std::strerror(error_number),
                               full ? "make room and run it again" : "choose another path"));
}

void write_file_atomically(const fs::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

void check_writable(const fs::path& path) {
  std::error_code error;
  if (fs::is_other(path, error)) return;  // Opening and closing a pipe would end its reader.
  const AtomicFile trial(path);
}

}  // namespace textune
