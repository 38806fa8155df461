#include "device/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "model/error.hpp"

namespace textune {

std::optional<SharedLibrary> SharedLibrary::open(const std::string& name, std::string& why_not) {
  if (void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL))
    return SharedLibrary(handle, name);
  why_not = dlerror();
  return std::nullopt;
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
