#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stand_in/nvrtc/rewrite.hpp"
#include "stand_in/settings.hpp"

namespace stand_in {

struct HostBuild {
  std::vector<std::string> preprocessor_options;
  std::vector<std::string> linker_options;
  Unit unit = Unit::device_code;
  /// Whether the source sees the toolkit's and the system's headers, as it does under nvcc.
  bool is_hosted = false;
  std::map<std::string, std::string> headers;  ///< These are found before any folder's.
};

/// The bytes of what CUDA source compiles to for the host, or nothing and a log.
std::optional<std::string> compile_for_host(const std::string& source, const HostBuild& build,
                                            std::string& log);

/// What NVRTC and nvcc have in common: their options, and the module that those ask for.
struct ModuleBuild {
  explicit ModuleBuild(int version);

  /// Returns false for an option that the compilers don't share.
  bool take(const std::string& option);
  /// Gives an image for cuModuleLoadData, or nothing and a log.
  std::optional<std::string> compile(const std::string& source, std::string& log) const;

  std::vector<int> architectures;
  ImageHeader header;
  HostBuild build;
};

}  // namespace stand_in
