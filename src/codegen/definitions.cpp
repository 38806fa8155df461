#include "codegen/definitions.hpp"

#include <algorithm>
#include <map>

#include "codegen/tokens.hpp"

namespace textune {
namespace {

std::string_view code_part(std::string_view line) {
  line = line.substr(0, line.find("//"));
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

// A typedef's name comes last. Any other stands before the first bracket that is not an
// attribute's.
std::string_view defined_name(std::string_view code) {
  if (code.starts_with('#')) return macro_name(code);
  std::string_view name;
  for (const std::string_view token : tokens_of(code)) {
    if (is_identifier(token)) name = token;
    const bool opens = token == "(" || token == "[";
    if (opens && !code.starts_with("typedef") && name != "MAX_THREADS") break;
  }
  return name;
}

}  // namespace

std::string_view macro_name(std::string_view line) {
  constexpr std::string_view directive = "#define ";
  return line.starts_with(directive) ? tokens_of(line.substr(directive.size()))[0] : "";
}

std::vector<Definition> split_definitions(std::string_view text) {
  std::vector<Definition> definitions;
  std::string preamble;
  std::string body;
  std::ptrdiff_t depth = 0;
  for (const std::string_view line : lines_of(text)) {
    const std::string_view code = code_part(line);
    if (body.empty() && code.empty()) {
      // A comment that stands apart speaks of a whole file, most of which may go.
      preamble = line.empty() ? "\n" : preamble.append(line) + "\n";
      continue;
    }
    body.append(line).push_back('\n');
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    const bool ends = body.starts_with('#')
                          ? !code.ends_with('\\')
                          : depth == 0 && (code.ends_with('}') || code.ends_with(';'));
    if (!ends) continue;
    definitions.push_back({std::string(defined_name(body)), preamble + body});
    preamble.clear();
    body.clear();
  }
  return definitions;
}

std::vector<Definition> reachable(std::vector<Definition> definitions,
                                  std::span<const std::string> roots,
                                  std::span<const Definition> macros) {
  std::multimap<std::string_view, std::string_view> unvisited;
  for (const auto& group : {std::span<const Definition>(definitions), macros}) {
    for (const Definition& definition : group) unvisited.emplace(definition.name, definition.text);
  }
  std::vector<std::string_view> wanted(roots.begin(), roots.end());
  wanted.emplace_back();
  while (!wanted.empty()) {
    const auto [first, last] = unvisited.equal_range(wanted.back());
    wanted.pop_back();
    for (auto found = first; found != last; ++found) {
      std::ranges::copy_if(tokens_of(found->second), std::back_inserter(wanted), is_identifier);
    }
    unvisited.erase(first, last);
  }
  std::vector<Definition> kept;
  bool gap = false;
  for (const Definition& definition : definitions) {
    const bool spaced = definition.text.starts_with('\n');
    if (unvisited.contains(definition.name)) {
      gap |= spaced;
    } else {
      kept.push_back({definition.name, (gap && !spaced ? "\n" : "") + definition.text});
      gap = false;
    }
  }
  return kept;
}

std::string joined(std::span<const Definition> definitions) {
  std::string text;
  for (const Definition& definition : definitions) text += definition.text;
  return text;
}

std::string renamed(std::string_view text, const Renaming& names) {
  std::string result;
  for (const std::string_view token : tokens_of(text)) {
    const auto name = is_identifier(token) ? names.find(token) : names.end();
    result += name == names.end() ? token : name->second;
  }
  return result;
}

std::string in_scope(std::span<const Definition> definitions, const std::string& scope,
                     std::set<std::string, std::less<>> more_names) {
  const std::string text = joined(definitions);
  for (const Definition& definition : definitions) more_names.insert(definition.name);
  for (const std::string_view line : lines_of(text)) more_names.emplace(macro_name(line));
  Renaming names{{"image", scope}};
  for (const std::string& name : more_names) names.emplace(name, scoped(scope, name));
  return renamed(text, names);
}

std::string scoped(std::string_view scope, std::string_view name) {
  return std::string("tt_").append(scope).append("_").append(name);
}

}  // namespace textune
