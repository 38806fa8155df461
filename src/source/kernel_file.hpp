#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/user_kernel.hpp"
#include "source/source_type.hpp"

namespace textune {

/// The values of `UserKernel::language`.
constexpr std::string_view cuda_language = "cuda";
constexpr std::string_view opencl_language = "opencl";

/// The macros that give a kernel the shape of its block.
inline constexpr std::array block_side_macros{"BLOCK_WIDTH", "BLOCK_HEIGHT", "BLOCK_DEPTH"};

/// A user's file as a device compile sees it.
struct KernelFile {
  /// The language, which is empty for a file that is written with SOURCE or KERNEL.
  std::string language;
  Preprocessed source;
  Outline outline;
  ParameterValues macros;
  std::vector<SourceToken> entry;  ///< The spec's `entry`, cut into tokens.

  [[nodiscard]] bool is_opencl() const { return language == opencl_language; }
  /// Whether the outline was made from the text that a compiler will see.
  [[nodiscard]] bool is_whole() const {
    return source.fault.empty() && source.missing_includes.empty();
  }
  [[nodiscard]] std::vector<const OutlinedFunction*> kernels() const;
  /// The entry's name without its namespaces and template arguments.
  [[nodiscard]] std::string entry_name() const;
  /// The definition of the entry. It is null if there is none, or if several could be meant.
  [[nodiscard]] const OutlinedFunction* entry_function() const;
  [[nodiscard]] TypeScope file_scope() const { return {outline, is_opencl()}; }
  /// The scope within the entry, which knows its template arguments.
  [[nodiscard]] TypeScope entry_scope() const;
};

/// Reads the kernel's file with these macros, and tells its language if the kernel has none yet. A
/// second call costs little while the files stay the same. Throws InputError for an unreadable
/// file.
std::shared_ptr<const KernelFile> read_kernel_file(const UserKernel& kernel,
                                                   const ParameterValues& macros);

}  // namespace textune
