#include "measure/device_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace textune {
namespace {

/// An id such as cuda:0 means another GPU under another CUDA_VISIBLE_DEVICES; a UUID doesn't.
std::filesystem::path lock_path(const DeviceInfo& device) {
  std::string name = device.kind == DeviceKind::cpu ? "cpu"
                     : device.uuid.empty()          ? device.id
                                                    : device.uuid;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  const char* folder = std::getenv("TEXTUNE_LOCK_DIR");
  return std::filesystem::path(folder != nullptr && *folder != '\0' ? folder : "/tmp") /
         fmt::format("textune-{}.lock", name);
}

FileDescriptor open_lock_file(const std::filesystem::path& path) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t readable_by_all = 0644;
  FileDescriptor file(open(path.c_str(), flags | O_CREAT | O_EXCL, readable_by_all));
  // In /tmp, another user's file opens only without O_CREAT.
  if (!file) return FileDescriptor(open(path.c_str(), flags));
  fchmod(file.get(), readable_by_all);  // Whatever the umask.
  return file;
}

}  // namespace

DeviceLock::DeviceLock(const DeviceInfo& device,
                       const std::function<void(const std::string&)>& tell) {
  const std::filesystem::path path = lock_path(device);
  file_ = open_lock_file(path);
  if (file_ && flock(file_.get(), LOCK_EX | LOCK_NB) == 0) return;
  if (!file_ || errno != EWOULDBLOCK) {
    tell(fmt::format(
        "warning: can't lock {} ({}), so other runs may disturb this one; set TEXTUNE_LOCK_DIR",
        path.string(), std::strerror(errno)));
    return;
  }
  tell(fmt::format("waiting for another run on {} to finish (it holds {})", device.id,
                   path.string()));
  while (flock(file_.get(), LOCK_EX) != 0 && errno == EINTR) {
  }
}

}  // namespace textune
