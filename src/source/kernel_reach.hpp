#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "source/kernel_file.hpp"
#include "source/texture_call.hpp"

namespace textune {

/// What the entry and the functions that it calls do. It points into the KernelFile.
struct KernelReach {
  std::set<const OutlinedFunction*> functions;
  std::vector<TextureCall> texture_calls;
  std::vector<TextureCall> surface_calls;
  /// The variables in CUDA's constant memory that are read, in the order of their first use.
  std::vector<const Declaration*> constants;
  /// The declaration of an `extern __shared__` array, if one is reached.
  std::optional<Declaration> dynamic_shared;
  /// Each says, with its file and line, why a texture's reads can't be redirected.
  std::vector<std::string> obstacles;
};

KernelReach reach_of(const KernelFile& file, const OutlinedFunction& entry);

}  // namespace textune
