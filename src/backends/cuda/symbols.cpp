#include "backends/cuda/symbols.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <set>
#include <vector>

#include "backends/cuda/as_written.hpp"
#include "model/fingerprint.hpp"

namespace textune::cuda {
namespace {

struct Symbol {
  std::string mangled;
  std::string declaration;  ///< For example, "void filters::blur<float, 4>(float*)".
};

std::string without_blanks(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](unsigned char c) { return std::isspace(c) != 0; });
  return rest;
}

std::string marker_name(std::string_view entry) {
  return fmt::format("textune_instance_{:016x}", Fingerprint().add(without_blanks(entry)).value());
}

/// Demangles a symbol, less the namespaces that only make it private. NVIDIA's compilers put a
/// namespace's static variables into one of their own.
std::string declaration_of(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string text = demangled ? demangled.get() : "";
  for (const std::string_view scope : {"(anonymous namespace)", "_INTERNAL_"}) {
    for (auto at = text.find(scope); at != std::string::npos; at = text.find(scope, at)) {
      const auto end = text.find("::", at);
      if (end == std::string::npos || (at > 0 && std::isalnum(text[at - 1]) != 0)) {
        ++at;
      } else {
        text.erase(at, end + 2 - at);
      }
    }
  }
  return text;
}

/// Finds every mangled name in the image. Cubins and PTX both spell them out, so this needs to know
/// neither format.
std::vector<Symbol> mangled_symbols(std::string_view image) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  std::set<std::string_view> names;
  for (auto at = image.find("_Z"); at != std::string_view::npos; at = image.find("_Z", at + 1))
    names.insert(image.substr(at, image.find_first_not_of(letters, at) - at));
  std::vector<Symbol> symbols;
  for (const std::string_view name : names) {
    Symbol symbol{std::string(name), declaration_of(std::string(name))};
    if (!symbol.declaration.empty()) symbols.push_back(std::move(symbol));
  }
  return symbols;
}

/// Cuts off the last pair of brackets and what they hold, if the text ends in them.
std::string_view before_brackets(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += static_cast<int>(text[at] == close) - static_cast<int>(text[at] == open);
    if (depth == 0) return text.substr(0, at);
  }
  return text;
}

std::string qualified_name(std::string_view declaration) {
  if (declaration.starts_with("void ")) declaration.remove_prefix(5);
  return without_blanks(before_brackets(declaration, '(', ')'));
}

/// Keeps the symbols that pass a test, unless none does.
template <class Test>
void prefer(std::vector<Symbol>& symbols, Test passes) {
  if (std::ranges::any_of(symbols, passes)) std::erase_if(symbols, std::not_fn(passes));
}

/// Keeps the instance that the marker for `name` refers to. Without a marker, the template's
/// arguments must be spelt as the demangler spells them.
void keep_instance(std::vector<Symbol>& instances, const std::vector<Symbol>& all,
                   const std::string& name) {
  const std::string marker = marker_name(name) + "<";
  const std::string arguments = name.substr(before_brackets(name, '<', '>').size());
  std::string marked;
  for (const Symbol& symbol : all) {
    if (qualified_name(symbol.declaration).starts_with(marker)) marked += symbol.declaration;
  }
  std::erase_if(instances, [&](const Symbol& instance) {
    return marked.empty() ? !qualified_name(instance.declaration).ends_with(arguments)
                          : marked.find(instance.declaration) == std::string::npos;
  });
}

}  // namespace

// The marker is an empty kernel, whose own symbol holds that of the instance.
std::string instance_marker(std::string_view entry) {
  if (entry.find('<') == std::string_view::npos) return {};
  return fmt::format(
      "\ntemplate <class textune_type, textune_type textune_kernel> __global__ void {0}() {{}}\n"
      "template __global__ void {0}<decltype(&{1}), (&{1})>();\n",
      marker_name(entry), entry);
}

std::string find_symbol(std::string_view image, const std::string& name, std::string_view sort,
                        const std::function<bool(const std::string&)>& is_wanted) {
  if (is_wanted(name)) return name;
  const std::string spelt = without_blanks(name);
  const std::string path =
      fmt::format("{}{}", spelt.starts_with("::") ? "" : "::", before_brackets(spelt, '<', '>'));
  const auto path_of = [](const Symbol& symbol) {
    return fmt::format("::{}", before_brackets(qualified_name(symbol.declaration), '<', '>'));
  };
  const std::vector<Symbol> all = mangled_symbols(image);
  std::vector<Symbol> found;
  std::ranges::copy_if(all, std::back_inserter(found), [&](const Symbol& symbol) {
    return path_of(symbol).ends_with(path) && is_wanted(symbol.mangled);
  });
  prefer(found, [&](const Symbol& symbol) { return path_of(symbol) == path; });
  if (spelt.ends_with('>')) keep_instance(found, all, spelt);
  if (found.size() == 1) return found.front().mangled;
  // The symbol of something that is extern "C" leaves out its namespaces.
  const std::string last_part = path.substr(path.rfind("::") + 2);
  if (found.empty() && !spelt.ends_with('>') && is_wanted(last_part)) return last_part;
  if (found.empty()) {
    throw SymbolError(fmt::format(
        "the compiled program has no {} named {}; check the name, and give a template's arguments",
        sort, name));
  }
  std::vector<std::string> choices(found.size());
  std::ranges::transform(found, choices.begin(), &Symbol::declaration);
  throw SymbolError(fmt::format(
      "more than one {} is named {}: {}; give the namespace or the template's arguments, or "
      "rename an overload",
      sort, name, fmt::join(choices, " and ")));
}

}  // namespace textune::cuda
