#include "backends/cuda/nvrtc_headers.hpp"

#include <algorithm>

#include "backends/device_kernels.hpp"

namespace textune::cuda {

Nvrtc::Headers nvrtc_headers(const std::vector<std::filesystem::path>& toolkit) {
  Nvrtc::Headers headers;
  const auto offer = [&](const std::string& file, std::initializer_list<const char*> names) {
    for (const char* name : names) headers[name] = device_kernel_files().at("device/nvrtc/" + file);
  };
  const auto toolkit_has = [&](const char* name) {
    return std::ranges::any_of(toolkit, [&](const std::filesystem::path& folder) {
      std::error_code ignored;
      return exists(folder / name, ignored);
    });
  };
  offer("runtime.h",
        {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "builtin_types.h", "device_functions.h",
         "device_launch_parameters.h", "device_atomic_functions.h", "math_functions.h",
         "vector_types.h", "vector_functions.h", "texture_types.h", "surface_types.h",
         "texture_fetch_functions.h", "texture_indirect_functions.h", "surface_functions.h",
         "surface_indirect_functions.h", "cuda_texture_types.h", "cuda_surface_types.h"});
  offer("library.h", {"assert.h", "cassert", "stddef.h", "cstddef", "stdio.h", "cstdio", "stdlib.h",
                      "cstdlib", "string.h", "cstring", "stdbool.h"});
  offer("integers.h", {"stdint.h", "cstdint", "inttypes.h", "cinttypes", "limits.h", "climits"});
  offer("floats.h", {"math.h", "cmath", "float.h", "cfloat"});
  if (!toolkit_has("cuda_fp16.h")) offer("cuda_fp16.h", {"cuda_fp16.h"});
  // NVIDIA's wheels keep the C++ library that this header needs in a package of its own.
  if (!toolkit_has("cooperative_groups.h") || !toolkit_has("cuda/std/type_traits"))
    offer("cooperative_groups.h", {"cooperative_groups.h"});
  return headers;
}

}  // namespace textune::cuda
