#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "codegen/defines.hpp"
#include "codegen/descriptor.hpp"
#include "model/problem.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// Whether the texels are in a CUDA `__constant__` array. No parameter points to such an array, and
/// a program has room for only one.
bool is_constant_symbol(const StoragePlan& plan, Backend backend);

/// One of the parameters that SOURCE(name) stands for.
struct SourceParameter {
  enum class Kind { descriptor, memory, upper_levels, level_table, texture };
  Kind kind;
  std::string name;
  std::string declaration;
};
std::vector<SourceParameter> source_parameters(const Input& input, const StoragePlan& plan,
                                               Backend backend);

/// Kernel files and the defines that specialise them, before any is cut down or renamed.
struct KernelText {
  Defines defines;
  std::vector<std::string> files;
  /// These are scoped like the names that the files define.
  std::set<std::string, std::less<>> parameter_names;
};

/// The files and defines that make up an input's sampler. `most_units` is the largest index that
/// the rest of the kernel needs, which may call for a 64-bit Index type.
KernelText sampler_text(const Input& input, const StoragePlan& plan, Backend backend,
                        bool fixed_sizes, std::int64_t most_units = 0);

/// Describes mip level `number` of the input as its sampler reads it under this plan.
KernelLevel sampled_level(const Input& input, const StoragePlan& plan, int number);

}  // namespace textune
