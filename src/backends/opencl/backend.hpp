#pragma once

#include "backends/backend.hpp"

namespace textune::opencl {

extern const Dialect dialect;
extern const HeaderLanguage header_language;
extern const Backend backend;

}  // namespace textune::opencl
