#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace textune {

/// Makes "cuda:0" the stand-in, in this process and in those it starts. Call it before anything
/// looks for a device, and link the target textune_stand_in.
inline void use_stand_in() {
  const std::string folder = STAND_IN_FOLDER;
  // The loader read LD_LIBRARY_PATH at start-up, but it also matches what is already loaded.
  for (const char* name : {"/libcuda.so.1", "/libnvidia-ml.so.1"}) {
    if (dlopen((folder + name).c_str(), RTLD_NOW) == nullptr) throw std::runtime_error(dlerror());
  }
  const char* path = std::getenv("LD_LIBRARY_PATH");
  setenv("LD_LIBRARY_PATH", (path == nullptr ? folder : folder + ":" + path).c_str(), 1);
  setenv("TEXTUNE_NVRTC", folder.c_str(), 1);
}

}  // namespace textune
