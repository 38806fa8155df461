#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Kernels are written in the common subset of CUDA C++, OpenCL C and Slang, which has no namespaces
// or templates. So that one program can hold a kernel file many times, each copy is cut down to
// what it uses and given names of its own.
namespace textune {

/// A function, type, table or macro at the top level, with the comment above it.
struct Definition {
  std::string name;  ///< The name is empty for a directive that defines nothing.
  std::string text;
};
std::vector<Definition> split_definitions(std::string_view text);

/// The name that a `#define` line defines. Any other line gives an empty name.
std::string_view macro_name(std::string_view line);

/// Keeps the definitions that the names in `roots` need, in their order. A use is followed through
/// `macros` too, though those are not returned.
std::vector<Definition> reachable(std::vector<Definition> definitions,
                                  std::span<const std::string> roots,
                                  std::span<const Definition> macros = {});

std::string joined(std::span<const Definition> definitions);

using Renaming = std::map<std::string, std::string, std::less<>>;
std::string renamed(std::string_view text, const Renaming& names);

/// Joins the definitions, and passes their names and `more_names` through `scoped`. The placeholder
/// `image`, as in SOURCE(image), becomes `scope`.
std::string in_scope(std::span<const Definition> definitions, const std::string& scope,
                     std::set<std::string, std::less<>> more_names);

/// The name that the macro SCOPED(scope, name) expands to in a kernel.
std::string scoped(std::string_view scope, std::string_view name);

}  // namespace textune
