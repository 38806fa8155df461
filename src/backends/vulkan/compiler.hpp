#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "backends/vulkan/slang_source.hpp"

namespace textune::vulkan {

/// A kernel as SPIR-V, and where its shader looks for each argument.
struct CompiledKernel {
  struct Parameter {
    ParameterKind kind = ParameterKind::value;
    /// A texture's binding, or else the offset in the buffer of values.
    std::uint32_t place = 0;
    std::uint32_t size_bytes = 0;  ///< This is 0 for a texture.
  };
  std::vector<std::uint32_t> spirv;
  std::vector<Parameter> parameters;
  std::vector<std::uint32_t> read_constants;  ///< The bindings of the arrays that it reads.
  std::uint32_t values_binding = 0;
  std::uint32_t values_bytes = 0;  ///< This is 0 if there is no buffer of values.
};

struct CompiledProgram {
  std::map<std::string, CompiledKernel> kernels;
  /// The binding of each `__constant__` array, by its name.
  std::map<std::string, std::uint32_t> constants;
};

/// What the generated code needs to know of the device.
struct CompileTarget {
  bool has_doubles = false;
  int keeps_nan_bits = 0;
  bool fetches_in_quads = false;  ///< kernels/sampling/texture_vulkan.h explains this.
};

/// Compiles every kernel in the source, through the disk cache. Throws CompileError.
CompiledProgram compile(const std::string& source, std::vector<std::string> options,
                        const CompileTarget& target);

}  // namespace textune::vulkan
