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

/// The source of one kernel, without the prelude. Two kernels have the same entry name only if they
/// have the same code.
struct KernelSource {
  std::string entry;
  std::vector<Definition> definitions;
  /// For each input, the scope that its names are in (see `scoped`).
  std::vector<std::string> scopes;
  /// The kernel needs a program to itself, as it takes the constant memory, or is a user's kernel
  /// that can't be isolated.
  bool alone = false;
  std::vector<std::string> options;
  /// The kernel's name in its source, where that is not `entry`: a user's kernel that is taken as
  /// written keeps its own.
  std::string launched;
  /// The text of a user's kernel for a program that holds others too. There its name is `entry`.
  std::string isolated_text;

  /// The kernel's name in a program of its own.
  [[nodiscard]] const std::string& symbol() const { return launched.empty() ? entry : launched; }
  /// Whether the two kernels may be in one program.
  [[nodiscard]] bool goes_with(const KernelSource& other) const {
    return !alone && !other.alone && options == other.options &&
           launched.empty() == other.launched.empty();
  }
  /// Lets a user's kernel share a program, where the dialect and its text allow that.
  void isolate(const Dialect& dialect);
};

/// A whole program: the prelude and each kernel, with what they have in common written once.
std::string program_source(const Dialect& dialect, std::span<const KernelSource> kernels);

/// The kernel that runs a built-in pattern. Its parameters are the input's, a TileMap if it uses a
/// tile, the output buffer, the output's size, the pattern's fields and the pattern's table.
/// `model` is read only where sizes are fixed.
KernelSource pattern_kernel(const Problem& problem, const Variant& variant, const StoragePlan& plan,
                            const PatternModel& model, const Dialect& dialect);
KernelText pattern_text(const Problem& problem, const Variant& variant, const StoragePlan& plan,
                        const PatternModel& model, const Dialect& dialect,
                        std::int64_t most_units = 0);
/// The pattern's fields in braces.
std::string pattern_initialiser(const PatternModel& model);

/// The kernel that samples at given coordinates. Its parameters are the input's, the buffer of
/// coordinates, the buffer for the values, and their count.
KernelSource probe_kernel(const Input& input, StoragePlan plan, LevelFrom level_from,
                          const Dialect& dialect);

/// The source of every sampling call for one input, under the input's own name, to go ahead of a
/// user's kernel. The first input also defines Value, Real, CHANNELS and the value_ functions.
std::string named_sampler(const Problem& problem, std::size_t input, const StoragePlan& plan,
                          const Dialect& dialect);

/// Settles the `#if`s that the text's defines decide, and keeps the definitions that `roots` need.
std::vector<Definition> specialised(const KernelText& text, const std::vector<std::string>& roots);
/// Cuts `text` down to the kernel `entry`, whose final name holds `label` and a hash of its code.
KernelSource finish_kernel(const KernelText& text, const std::string& entry,
                           const std::string& label);

/// The names, such as Value, that a kernel may use without a scope. They mean the first input's.
const std::vector<std::string>& first_input_names();
/// The names that a kernel written against the sampling calls may use.
const std::vector<std::string>& sampling_calls();

}  // namespace textune
