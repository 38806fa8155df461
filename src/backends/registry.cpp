#include <algorithm>

#include "backends/cuda/backend.hpp"
#include "backends/opencl/backend.hpp"
#include "backends/vulkan/backend.hpp"

namespace textune {

std::span<const Backend* const> all_backends() {
  static constexpr std::array backends{&cuda::backend, &opencl::backend, &vulkan::backend};
  return backends;
}

const Backend* find_backend(std::string_view name) {
  const auto found = std::ranges::find(all_backends(), name, &Backend::name);
  return found == all_backends().end() ? nullptr : *found;
}

const Backend& backend_of(const DeviceInfo& device) { return *find_backend(device.backend); }

}  // namespace textune
