#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "codegen/defines.hpp"
#include "codegen/dialect.hpp"
#include "model/problem.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// Whether the texels are in a `__constant__` array, which no parameter points to and of which a
/// program has room for one.
bool is_constant_symbol(const StoragePlan& plan, const Dialect& dialect);

/// One of the parameters that SOURCE(name) stands for.
struct SourceParameter {
  enum class Kind { descriptor, memory, upper_levels, level_table, texture };
  Kind kind;
  std::string name;
  std::string declaration;
};
std::vector<SourceParameter> source_parameters(const Input& input, const StoragePlan& plan,
                                               const Dialect& dialect);

/// Kernel files and the defines that specialise them, before any is cut down or renamed.
struct KernelText {
  Defines defines;
  std::vector<std::string> files;
  /// These are scoped like the names that the files define.
  std::set<std::string, std::less<>> parameter_names;
};

/// An input's sampler. `most_units` is the largest index that the rest of the kernel needs.
KernelText sampler_text(const Input& input, const StoragePlan& plan, const Dialect& dialect,
                        bool fixed_sizes, std::int64_t most_units = 0);

}  // namespace textune
