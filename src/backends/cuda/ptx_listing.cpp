#include "backends/cuda/ptx_listing.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "backends/cuda/symbols.hpp"
#include "setup/device.hpp"

namespace textune::cuda {
namespace {

/// The declaration or definition of a kernel or a function, or else a line outside those.
struct PtxItem {
  std::string text;
  std::string name;  ///< It is empty for a line outside any function.
  bool is_kernel = false;
};

bool in_ptx_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$'; }

/// Reads the name after `.entry` or `.func`. A function's result comes first, in brackets.
std::string name_after(const std::string& text, std::size_t directive) {
  auto at = text.find_first_not_of(" \t\n", text.find_first_of(" \t\n(", directive));
  if (at < text.size() && text[at] == '(')
    at = text.find_first_not_of(") \t\n", text.find(')', at));
  const std::string_view rest = std::string_view(text).substr(std::min(at, text.size()));
  return {rest.begin(), std::ranges::find_if_not(rest, in_ptx_name)};
}

/// Adds lines to a function's first, up to its closing brace or the semicolon of a declaration.
void read_to_end(std::istream& lines, std::string& text) {
  std::ptrdiff_t depth = 0;
  for (std::string line = text;; text += line + '\n') {
    const std::string code = line.substr(0, line.find("//"));
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    const bool has_ended = depth == 0 && code.find_first_of(";}") != std::string::npos;
    if (has_ended || !std::getline(lines, line)) return;
  }
}

std::vector<PtxItem> ptx_items(const std::string& ptx) {
  std::vector<PtxItem> items;
  std::istringstream lines(ptx);
  for (std::string line; std::getline(lines, line);) {
    PtxItem& item = items.emplace_back(PtxItem{line + '\n'});
    const auto kernel = line.find(".entry ");
    const auto directive = std::min(kernel, line.find(".func "));
    if (line.starts_with("\t// .globl\t")) item.name = line.substr(line.rfind('\t') + 1);
    if (!line.starts_with('.') || line.starts_with(".file") || directive == std::string::npos)
      continue;
    read_to_end(lines, item.text);
    item.name = name_after(item.text, directive);
    item.is_kernel = kernel != std::string::npos;
  }
  return items;
}

bool mentions(const std::string& text, const std::string& name) {
  for (auto at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    if ((at == 0 || !in_ptx_name(text[at - 1])) && !in_ptx_name(text[at + name.size()]))
      return true;
  }
  return false;
}

std::set<std::string> used_by(const std::string& kernel, const std::vector<PtxItem>& items) {
  std::set<std::string> used{kernel, ""};  // A table outside the functions may point to some.
  for (std::size_t before = 0; std::exchange(before, used.size()) < used.size();) {
    for (const PtxItem& caller : items) {
      if (!used.contains(caller.name)) continue;
      for (const PtxItem& callee : items) {
        if (!used.contains(callee.name) && mentions(caller.text, callee.name))
          used.insert(callee.name);
      }
    }
  }
  return used;
}

}  // namespace

std::string ptx_of_kernel(const std::string& ptx, const std::string& entry) {
  if (ptx.find("\n.version ") == std::string::npos) return ptx;  // It is in no form that we know.
  const std::vector<PtxItem> items = ptx_items(ptx);
  std::set<std::string> used;
  try {
    const auto is_kernel = [&](const std::string& symbol) {
      return std::ranges::any_of(
          items, [&](const PtxItem& item) { return item.is_kernel && item.name == symbol; });
    };
    used = used_by(find_symbol(ptx, entry, "kernel", is_kernel), items);
  } catch (const SymbolError& error) {
    throw CompileError(error.what());
  }
  std::string listing;
  for (const PtxItem& item : items) {
    if (used.contains(item.name)) listing += item.text;
  }
  return listing;
}

}  // namespace textune::cuda
