#pragma once

#include <set>
#include <string>
#include <vector>

#include "codegen/setup_kernels.hpp"
#include "emit/header.hpp"

namespace textune {

struct SamplingCall {
  const char* name;      ///< In the header.
  const char* function;  ///< In a sampler.
  const char* parameters;
  const char* arguments;
};

struct EmittedKernel {
  std::string entry;
  std::string text;
};

/// One body of device code. Results that differ only in size or device may share one.
struct EmittedVariant {
  Tuned tuned;  ///< The first result that uses it.
  std::vector<StoragePlan> plans;
  std::vector<DataCheck> checks;    ///< One for each input.
  std::string code;                 ///< The samplers, and the pattern's kernel.
  std::vector<std::string> scopes;  ///< Of each input's sampler.
  std::string kernel;               ///< Empty for the user's own kernel.
  bool wide_index = false;
};

/// What the device code and the host's tables agree on.
struct Emission {
  const HeaderLanguage& language;
  std::string name;
  std::vector<Tuned> results;
  std::vector<int> variant_of;  ///< For each result.
  std::vector<EmittedKernel>
      fixed_kernels;  ///< For each result; without an entry where it has none.
  std::vector<EmittedVariant> variants;
  bool has_fallback = false;  ///< If so, it is the last variant.
  /// The code is for textune to time, and has neither host code nor set-up kernels.
  bool is_timed = false;

  [[nodiscard]] const Problem& problem() const { return results[0].problem; }
  [[nodiscard]] const Dialect& dialect() const { return language.dialect; }
  [[nodiscard]] bool is_fallback(std::size_t number) const {
    return has_fallback && number + 1 == variants.size();
  }
  /// The scope under which callers find an input's sampler, whatever the variant.
  [[nodiscard]] std::string scope_of(const Input& input) const;
  [[nodiscard]] std::vector<std::string> input_scopes() const;
  [[nodiscard]] std::string name_in(const std::string& scope, const std::string& member) const;
  [[nodiscard]] std::span<const SamplingCall> calls_of(const Input& input) const;
  /// Whether the fallback is set up beside this input, for data or kernels that it can't serve.
  [[nodiscard]] bool has_spare(const EmittedVariant& variant, std::size_t input) const;
  [[nodiscard]] bool has_spares(const EmittedVariant& variant) const;
  [[nodiscard]] bool has_any_spare() const;
  /// What the input's calls start with. Further inputs have their names in it.
  [[nodiscard]] std::string call_prefix(std::size_t input) const;
  [[nodiscard]] std::vector<EmittedKernel> setup_kernels(const std::vector<SetupStep>& steps) const;
};

Emission plan_emission(const std::vector<Tuned>& results, const HeaderLanguage& language,
                       const HeaderOptions& options);
/// The one variant that has these plans, alone.
Emission timed_emission(const Tuned& tuned, const std::vector<StoragePlan>& plans,
                        const HeaderLanguage& language);

/// The structs that kernels take by value, for the host too.
std::string shared_structs(const Emission& emission);

/// The steps that a header must be able to run for one input, at any size.
SetupSteps header_steps(const EmittedVariant& variant, std::size_t input);

/// One variant's samplers and kernels, less the set-up kernels that are in `written` already.
std::string variant_code(const Emission& emission, std::size_t number,
                         std::set<std::string>& written);
/// Statements that copy the range of narrowed storage from a verdict into `descriptor`.
std::string range_from_verdict(std::string_view indent, std::string_view verdict);
/// The pattern's struct, and the values that kernels/emit/patterns/ is written with.
std::string pattern_struct(const Emission& emission);
Renaming pattern_constants(const Emission& emission);
/// The host functions that give each input, method and choice.
std::string host_tables(const Emission& emission);
/// The line that sets one field of `m.texture`.
template <class Value>
std::string api_setting(std::string_view field, const Value& value) {
  return fmt::format("    m.texture.{} = {};\n", field, value);
}

}  // namespace textune
