#include "device/shared_library.hpp"

#include <dlfcn.h>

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

void* SharedLibrary::address_of(const char* symbol) const { return dlsym(handle_, symbol); }

void SharedLibrary::throw_missing(const char* symbol) const {
  throw UnavailableError(name_ + " has no " + symbol + "; install a newer version");
}

}  // namespace textune
