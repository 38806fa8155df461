#pragma once

#include "backends/backend.hpp"

namespace textune::cuda {

extern const Dialect dialect;
extern const HeaderLanguage header_language;
extern const Backend backend;

/// The documented limits of an architecture such as "sm_90". Needs no GPU, driver or NVRTC.
DeviceInfo target(const std::string& architecture);
/// Needs NVRTC but no GPU. Throws CompileError or UnavailableError.
std::string compile_to_ptx(const std::string& source, const std::vector<std::string>& options,
                           const std::string& architecture);
/// It is empty where there is any NVRTC at all; else it says what to install.
std::string missing_nvrtc();

}  // namespace textune::cuda
