#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The common subset has no namespaces or templates. So that one program can hold a kernel file
// many times, each copy is cut down to what it uses and given names of its own.
namespace textune {

/// A function, type, table or macro at the top level, with the comment above it.
struct Definition {
  std::string name;  ///< Empty for a directive that defines nothing.
  std::string text;
};
std::vector<Definition> split_definitions(std::string_view text);

/// What the line defines, if it is a `#define`.
std::string_view macro_name(std::string_view line);

/// Those that `roots` need, in order. Uses are followed through `macros` too.
std::vector<Definition> reachable(std::vector<Definition> definitions,
                                  std::span<const std::string> roots,
                                  std::span<const Definition> macros = {});

std::string joined(std::span<const Definition> definitions);

using Renaming = std::map<std::string, std::string, std::less<>>;
std::string renamed(std::string_view text, const Renaming& names);

/// The text with `image` changed to `scope`, and each of its own names and `more_names` scoped.
std::string in_scope(std::span<const Definition> definitions, const std::string& scope,
                     std::set<std::string, std::less<>> more_names);

/// What SCOPED(scope, name) gives in a kernel.
std::string scoped(std::string_view scope, std::string_view name);

}  // namespace textune
