#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stand_in {

struct HostBuild {
  std::vector<std::string> preprocessor_options;
  std::vector<std::string> linker_options;
  bool whole_program = false;  ///< Else a shared library of kernels.
};

/// The bytes of what CUDA source compiles to for the host, or nothing and a log.
std::optional<std::string> compile_for_host(const std::string& source, const HostBuild& build,
                                            std::string& log);

}  // namespace stand_in
