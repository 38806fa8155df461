#pragma once

#include "backends/backend.hpp"

namespace textune::vulkan {

extern const Dialect dialect;
extern const Backend backend;

}  // namespace textune::vulkan
