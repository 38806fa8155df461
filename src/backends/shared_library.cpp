#include "backends/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cerrno>
#include <cstring>

#include "model/error.hpp"

namespace textune {

std::optional<SharedLibrary> SharedLibrary::open(const std::string& name, std::string& why_not) {
  if (void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL))
    return SharedLibrary(handle, name);
  why_not = dlerror();
  return std::nullopt;
}

bool SharedLibrary::is_absent(const std::string& name, const std::string& why_not) {
  // For a missing dependency the loader says the same, but of that library's name.
  return why_not.starts_with(name + ": ") && why_not.ends_with(std::strerror(ENOENT));
}

std::string SharedLibrary::describe_failure(const std::string& name, const std::string& why_not) {
  const char* advice = "reinstall it";
  if (why_not.find("libstdc++") != std::string::npos) {
    advice =
        "it needs a newer C++ runtime than textune was built with, so put the libstdc++.so.6 that "
        "came with it in LD_PRELOAD";
  } else if (why_not.ends_with(std::strerror(ENOENT))) {
    advice = "install the library that it needs, or add that one's folder to LD_LIBRARY_PATH";
  }
  return fmt::format("{} is installed but fails to load ({}); {}", name, why_not, advice);
}

SharedLibrary SharedLibrary::this_process() {
  return {dlopen(nullptr, RTLD_NOW), "the preloaded library"};
}

std::filesystem::path SharedLibrary::path() const {
  link_map* loaded = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, &loaded) != 0) return name_;
  std::error_code error;
  auto resolved = std::filesystem::canonical(loaded->l_name, error);
  return error ? loaded->l_name : resolved;
}

void* SharedLibrary::address_of(const char* symbol) const { return dlsym(handle_, symbol); }

void SharedLibrary::throw_missing(const char* symbol) const {
  throw UnavailableError(name_ + " has no " + symbol + "; install a newer version");
}

}  // namespace textune
