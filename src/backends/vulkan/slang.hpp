#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The Slang compiler, which is loaded on first use. Each function throws UnavailableError where it
// is missing, and may be called from any thread.
namespace textune::vulkan {

/// The compiler's name and version, such as "Slang 2026.12".
std::string slang_version();

/// The source's tokens after preprocessing. Throws CompileError.
std::string slang_preprocess(const std::string& source, const std::vector<std::string>& options);

struct SlangOutput {
  /// A SPIR-V module for each entry point.
  std::vector<std::vector<std::uint32_t>> modules;
  /// Slang's JSON description of the program's global parameters, and of which each entry uses.
  std::string reflection;
};
/// Compiles the named compute shaders. Throws CompileError.
SlangOutput slang_compile(const std::string& source, const std::vector<std::string>& options,
                          const std::vector<std::string>& entry_points);

}  // namespace textune::vulkan
