#pragma once

#include <span>
#include <string>
#include <vector>

#include "codegen/definitions.hpp"
#include "codegen/kernel_files.hpp"
#include "codegen/sampler_text.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "reference/pattern_model.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// One kernel, without the prelude. Two kernels share a name only for the same code.
struct KernelSource {
  std::string entry;
  std::vector<Definition> definitions;
  std::vector<std::string> scopes;  ///< Of each input's names.
  /// It can't share a program: it takes the constant memory, or has options.
  bool alone = false;
  std::vector<std::string> options;
};

/// A whole program: the prelude and each kernel, with what they have in common written once.
std::string program_source(const Dialect& dialect, std::span<const KernelSource> kernels);

/// Takes the input's parameters, a tile's map where there is one, then the output, its box, the
/// pattern's fields and its table. `model` is read only where sizes are fixed.
KernelSource pattern_kernel(const Problem& problem, const Variant& variant, const StoragePlan& plan,
                            const PatternModel& model, const Dialect& dialect);
KernelText pattern_text(const Problem& problem, const Variant& variant, const StoragePlan& plan,
                        const PatternModel& model, const Dialect& dialect,
                        std::int64_t most_units = 0);
/// The pattern's fields in braces.
std::string pattern_initialiser(const PatternModel& model);

/// Takes the input's parameters, the probes, the values and their count.
KernelSource probe_kernel(const Input& input, StoragePlan plan, LevelFrom level_from,
                          const Dialect& dialect);

/// Every sampling call for one input, under the input's own name: what a user's kernel needs
/// before it. The first input also gives Value, Real, CHANNELS and the value_ functions.
std::string named_sampler(const Problem& problem, std::size_t input, const StoragePlan& plan,
                          const Dialect& dialect);

/// The text's definitions that `roots` need, with every known conditional settled.
std::vector<Definition> specialised(const KernelText& text, const std::vector<std::string>& roots);
/// `text` cut down to the kernel `entry`, which is named after `label` and its content.
KernelSource finish_kernel(const KernelText& text, const std::string& entry,
                           const std::string& label);

/// What a kernel may use of the first input without naming it.
const std::vector<std::string>& first_input_names();
/// The names that a kernel written against the sampling calls may use.
const std::vector<std::string>& sampling_calls();

}  // namespace textune
