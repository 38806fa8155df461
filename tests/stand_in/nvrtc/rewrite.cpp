#include "stand_in/nvrtc/rewrite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "stand_in/nvrtc/source_text.hpp"

namespace stand_in {
namespace {

constexpr auto none = SourceText::none;
// The linker keeps nothing else of a module's host code than what kernels use.
constexpr const char* kept = "__attribute__((used, retain)) ";

bool is_attribute(std::string_view word) {
  return word == "__attribute__" || word == "__launch_bounds__" || word == "alignas" ||
         word == "noexcept";
}

/// Where the parameters of the function that is declared in [from, to) open, or `none`.
std::size_t parameter_list(const SourceText& source, std::size_t from, std::size_t to) {
  std::size_t list = none;
  for (auto at = source.code().find('(', from); at < to;
       at = source.code().find('(', source.past_match(at))) {
    if (!is_attribute(source.word_before(at))) list = at;
  }
  return list;
}

/// The name of the parameter in [from, to), which gains one if it has none.
std::string parameter_name(SourceText& source, std::size_t from, std::size_t to) {
  static const std::set<std::string_view> not_names{
      "",     "bool",  "char",   "const",    "double",   "float",      "int",
      "long", "short", "signed", "unsigned", "volatile", "__restrict", "__restrict__"};
  static const std::set<std::string_view> not_types{"const", "enum", "struct", "volatile"};
  std::size_t end = std::min(to, source.find_outside("=[", from, true));
  if (const auto inner = source.code().substr(0, end).find("(*", from); inner != none)
    end = source.past_match(inner) - 1;
  const std::string name(source.word_before(end));
  std::size_t type_end = source.trimmed(source.trimmed(end) - name.size());
  const bool is_qualified = source.code()[type_end - 1] == ':';
  const bool is_pack = source.code()[type_end - 1] == '.';
  while (not_types.contains(source.word_before(type_end)))
    type_end = source.trimmed(type_end - source.word_before(type_end).size());
  if (!not_names.contains(name) && !is_qualified && type_end > from)
    return is_pack ? name + "..." : name;
  std::string invented = fmt::format("stand_in_parameter_{}", from);
  source.insert(end, " " + invented);
  return invented;
}

void rewrite_kernel(SourceText& source, std::size_t at, Unit unit) {
  const auto body = source.find_outside("{;", at);
  const auto list = parameter_list(source, at, body);
  const bool is_definition = list != none && source.code().substr(body).starts_with('{');
  source.replace(at, at + std::string_view("__global__").size(), kept);
  std::string bounds;
  for (const auto word : source.places_of("__launch_bounds__", source.statement_start(at), body)) {
    const auto open = source.code().find('(', word);
    bounds = ", " + source.one_line(open + 1, source.past_match(open) - 1);
    source.replace(word, source.past_match(open), "");
  }
  if (!is_definition) return;
  std::string arguments;
  std::vector<std::string> types;
  for (auto from = list + 1; from < source.past_match(list);) {
    const auto to = source.find_outside(",)", from, true);
    if (source.trimmed(to) <= from || source.word_before(to) == "void") break;
    const std::string name = parameter_name(source, from, to);
    const auto dots = std::min(name.find('.'), name.size());
    arguments += ", " + name;
    types.push_back(fmt::format("decltype(::stand_in::by_value({})){}", name.substr(0, dots),
                                name.substr(dots)));
    from = to + 1;
  }
  std::size_t name_end = source.before_arguments(list);
  if (source.code()[name_end - 1] == ')') --name_end;  // A name may stand in brackets.
  source.insert(body + 1,
                fmt::format("{}static constexpr ::stand_in::Kernel stand_in_kernel = "
                            "::stand_in::describe((void (*)({}))nullptr, \"{}\"{}); ",
                            kept, fmt::join(types, ", "), source.word_before(name_end), bounds));
  if (unit == Unit::program) {
    source.insert(body + 1, fmt::format("if (!stand_in_machine->is_running) "
                                        "return ::stand_in::launch(stand_in_kernel{}); ",
                                        arguments));
  }
  source.insert(body + 1, "::stand_in::enter_thread(); ");
}

void rewrite_shared(SourceText& source, std::size_t at) {
  const auto start = source.statement_start(at);
  const auto end = source.find_outside(";", at);
  const auto name_end = source.trimmed(source.find_outside("[,;", at, true));
  const std::string_view name = source.word_before(name_end);
  const auto externs = source.places_of("extern", start, end);
  const bool needs_static = externs.empty() && !source.has_any({"static"}, start, end);
  source.replace(at, at + std::string_view("__shared__").size(), needs_static ? "static" : "");
  if (externs.empty()) {
    source.insert(end + 1, fmt::format(" const bool {0}_claimed = "
                                       "::stand_in::claim_shared(&{0}, sizeof {0});",
                                       name));
    return;
  }
  // The array becomes a pointer, since each launch puts the memory somewhere else.
  source.replace(externs.front(), externs.front() + std::string_view("extern").size(), "typedef");
  source.insert(name_end, "_type");
  source.insert(end + 1,
                fmt::format(" static auto& {0} = reinterpret_cast<decltype(+*({0}_type*)0) "
                            "const&>(::stand_in::dynamic_shared);",
                            name));
}

// One section for them all lets the driver add up their sizes.
void rewrite_constant(SourceText& source, std::size_t at) {
  const auto start = source.statement_start(at);
  const auto end = source.find_outside("=;{[", at);
  const auto last_star = source.code().substr(start, end - start).rfind('*');
  const bool read_only =
      source.has_any({"const", "constexpr"}, last_star == none ? start : start + last_star, end);
  source.replace(
      at, at + std::string_view("__constant__").size(),
      read_only ? "" : std::string(kept) + "__attribute__((section(\"stand_in_constant\")))");
}

/// Finds three of `sign`, which some editors part with a blank: `<< <`. Returns both ends.
std::pair<std::size_t, std::size_t> find_chevrons(std::string_view code, char sign,
                                                  std::size_t from) {
  const std::string two(2, sign);
  for (auto at = code.find(two, from); at != none; at = code.find(two, at + 1)) {
    const auto third = code.find_first_not_of(' ', at + 2);
    if (third != none && code[third] == sign && !code.substr(third + 1).starts_with(sign))
      return {at, third + 1};
  }
  return {none, none};
}

// `kernel<<<grid, block>>>(a, b)` becomes `(chevrons(grid, block), kernel(a, b))`.
void rewrite_launches(SourceText& source) {
  const std::string_view code = source.code();
  for (auto open = find_chevrons(code, '<', 0); open.first != none;
       open = find_chevrons(code, '<', open.second)) {
    const auto close = find_chevrons(code, '>', open.second);
    if (source.word_before(open.first) == "operator" || close.first == none) continue;
    auto start = source.before_arguments(open.first);
    if (code[start - 1] == ')') start = code.rfind('(', start - 1);
    if (code[start] != '(') start -= source.word_before(start).size();
    while (code.substr(0, start).ends_with("::")) {
      start -= 2;
      if (code[start - 1] != ' ') start -= source.word_before(start).size();
    }
    source.insert(start, fmt::format("(::stand_in::chevrons({}), ",
                                     source.one_line(open.second, close.first)));
    source.replace(open.first, close.second, "");
    source.insert(source.past_match(code.find('(', close.second)), ")");
  }
}

void rewrite_assembly(SourceText& source, std::size_t at) {
  static const std::array<std::pair<std::string_view, std::string_view>, 4> known{
      {{"\"cvt.f32.f16 ", "stand_in_half_to_float"},
       {"\"cvt.rn.f16.f32 ", "stand_in_float_to_half"},
       {"\"rcp.approx.ftz.f32 ", "stand_in_reciprocal"},
       {"\"vabsdiff4.u32.u32.u32.add", "stand_in_add_byte_differences"}}};
  const auto open = source.code().find('(', at);
  const auto end = source.past_match(open);
  std::vector<std::string> operands;
  for (auto from = source.find_outside("()", open + 1); from < end - 1;
       from = source.find_outside("()", source.past_match(from)))
    operands.push_back(source.one_line(from, source.past_match(from)));
  std::string replacement = "static_assert(false, \"the stand-in doesn't know this inline PTX\")";
  for (const auto& [instruction, function] : known) {
    if (source.text().substr(open, end - open).find(instruction) == none || operands.empty())
      continue;
    replacement = fmt::format("{} = {}({})", operands.front(), function,
                              fmt::join(operands.begin() + 1, operands.end(), ", "));
  }
  source.replace(at, end, replacement);
}

/// Puts NVRTC's error at each function or variable of a namespace that belongs to the host.
void refuse_host_code(SourceText& source) {
  const std::string_view code = source.code();
  for (auto from = code.find(';', code.find("stand_in_end_of_shim")) + 1;;) {
    const auto end = source.find_outside(";{}", from);
    if (end == code.size()) return;
    const bool opens = code[end] == '{';
    const bool is_scope =
        opens && (source.has_any({"namespace"}, from, end) || source.word_before(end) == "extern");
    const bool is_function = parameter_list(source, from, end) != none;
    const bool is_exempt = is_scope || source.trimmed(end) <= from ||
                           source.has_any({"__device__", "__global__", "__constant__", "__shared__",
                                           "constexpr", "typedef", "using", "namespace"},
                                          from, end);
    const bool is_host =
        is_function
            ? opens && code[source.trimmed(end) - 1] == ')'
            : !source.has_any({"struct", "class", "union", "enum", "extern", "const"}, from, end);
    if (is_host && !is_exempt) {
      source.insert(code.find_first_not_of(" \t\n", from),
                    fmt::format("static_assert(false, \"host {}s are not allowed in JIT mode\"); ",
                                is_function ? "function" : "variable"));
    }
    from = opens && !is_scope ? source.past_match(end) : end + 1;
    if (opens && !is_scope && !is_function) from = source.find_outside(";", from);
  }
}

}  // namespace

std::string rewrite_for_host(std::string text, Unit unit) {
  SourceText source(std::move(text));
  if (unit == Unit::device_code) refuse_host_code(source);
  for (const auto at : source.places_of("asm")) rewrite_assembly(source, at);
  for (const auto at : source.places_of("__shared__")) rewrite_shared(source, at);
  for (const auto at : source.places_of("__constant__")) rewrite_constant(source, at);
  for (const auto at : source.places_of("__global__")) rewrite_kernel(source, at, unit);
  constexpr std::string_view device = "__device__";
  for (const auto at : source.places_of(device)) source.replace(at, at + device.size(), "");
  rewrite_launches(source);
  return source.edited();
}

}  // namespace stand_in
