#pragma once

#include <set>
#include <string>
#include <vector>

#include "emit/emission.hpp"

// The names without the header's prefix that a user's own kernel is written with.
namespace textune {

using NameSet = std::set<std::string, std::less<>>;

/// How the user's kernel uses names. Where its file is gone, it may use any name in any way.
class KernelUsage {
 public:
  explicit KernelUsage(const Tuned& tuned);

  [[nodiscard]] bool uses(std::string_view name) const {
    return !known_ || in_code_.contains(name) || in_directives_.contains(name);
  }
  /// Whether the preprocessor may need the name's value.
  [[nodiscard]] bool preprocesses(std::string_view name) const {
    return !known_ || in_directives_.contains(name) || (pastes_ && uses(name));
  }
  /// As TILE in the entry blur<TILE>: a macro would break the template's own `int TILE`.
  [[nodiscard]] bool is_template_argument(std::string_view name) const {
    return in_entry_.contains(name) && (!known_ || template_parameters_.contains(name));
  }
  /// As T in the entry blur<T>, for a template that has `class T`.
  [[nodiscard]] bool is_type_parameter(std::string_view name) const {
    return in_entry_.contains(name) && type_parameters_.contains(name);
  }

 private:
  bool known_;
  bool pastes_ = false;
  NameSet in_entry_;
  NameSet template_parameters_;
  NameSet type_parameters_;
  NameSet in_code_;
  NameSet in_directives_;
};

/// The macros for the block's sides and the kernel's parameters, with their values in a variant.
ParameterValues block_and_parameters(const Variant& variant);
/// Those of them that are defined for the kernel. One that is taken as written gets only those that
/// it uses.
ParameterValues kernel_macro_values(const Tuned& tuned);
/// The C type in which the host is told a parameter's value.
std::string_view parameter_type(const Emission& emission, const std::string& name);
/// The prefixed macro that holds one of those values.
std::string tuned_value_macro(std::string_view name);
/// Defines the prefixed macros for the variant that is compiled. It is empty for a pattern.
std::string tuned_values(const Emission& emission);

std::string define_line(std::string_view name, std::string_view value);
/// Defines SCOPED, through which the sampling calls find an input's names in this header.
std::string scope_macro(const Emission& emission);

inline constexpr std::string_view kernel_names_heading =
    "\n// The names that your kernel was written with.\n";

}  // namespace textune
