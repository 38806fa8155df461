#include "run/scratch_space.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "backends/backend.hpp"
#include "measure/file_descriptor.hpp"
#include "model/error.hpp"

namespace textune {
namespace {

void require_room_in(const std::string& folder) {
  constexpr off_t wanted_bytes = 1 << 20;
  std::string name = folder + "/.textune-XXXXXX";
  const FileDescriptor file(mkostemp(name.data(), O_CLOEXEC));
  const int error = file ? posix_fallocate(file.get(), 0, wanted_bytes) : errno;
  if (file) unlink(name.c_str());
  if (error != ENOSPC && error != EDQUOT && error != EFBIG) return;
  throw InputError(
      fmt::format("{}: no room to compile kernels: {}; make room, then run again with --resume",
                  folder, std::strerror(error)));
}

}  // namespace

void require_scratch_space() {
  const char* temporary = std::getenv("TMPDIR");
  require_room_in(temporary != nullptr && *temporary != '\0' ? temporary : "/tmp");
  for (const Backend* backend : all_backends()) {
    const char* variable = backend->compiler_folder_variable;
    if (const char* folder = variable == nullptr ? nullptr : std::getenv(variable))
      require_room_in(folder);
  }
}

}  // namespace textune
