#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/user_kernel.hpp"

namespace textune {

struct EntryParameter {
  std::string name;         ///< The name is empty if the parameter has none.
  std::string declaration;  ///< The text is preprocessed, and has no default argument.
};

/// How the user's file declares the kernel that a spec names.
struct EntrySignature {
  std::string name;
  /// The outermost namespace comes first, and an anonymous one is "".
  std::vector<std::string> namespaces;
  /// The head without its defaults, such as "template <class T, int N>", or else "".
  std::string template_head;
  std::vector<std::string> template_names;
  std::vector<EntryParameter> parameters;
  /// Whether every `name (` in the preprocessed text, and in the user's macros, is a declaration or
  /// the definition of this one kernel.
  bool name_is_its_own = false;
};

/// Returns nothing where the source is beyond the outline. `macros` are the values of the tunable
/// parameters, and of BLOCK_WIDTH and the like.
std::optional<EntrySignature> entry_signature_of(const UserKernel& kernel,
                                                 const ParameterValues& macros);

}  // namespace textune
