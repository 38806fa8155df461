#include "spec/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/spelling.hpp"

namespace textune {
namespace {

constexpr std::size_t max_inputs = 8;

/// Each input has its own data, which a spec with one input gives at its top level.
bool has_row(Section section, const SettingRow& row) {
  if (row.name == "*") return false;
  return row.section == section || (section == Section::input && row.path == "data");
}

std::vector<std::string_view> member_names(Section section) {
  std::vector<std::string_view> names;
  for (const std::string_view name : section_names) {
    if (subsection(section, name)) names.push_back(name);
  }
  for (const SettingRow& row : setting_rows) {
    if (has_row(section, row)) names.push_back(row.name);
  }
  if (section != Section::pattern) return names;
  for (const PatternKind& pattern : pattern_kinds()) {
    for (const PatternParameter& parameter : pattern.parameters) {
      if (std::ranges::count(names, parameter.name) == 0) names.emplace_back(parameter.name);
    }
  }
  return names;
}

bool answers_to(const SettingRow& row, std::string_view name) {
  for (std::string_view rest = row.aliases; !rest.empty();) {
    const std::string_view alias = rest.substr(0, rest.find(' '));
    if (same_name(alias, name)) return true;
    rest.remove_prefix(std::min(alias.size() + 1, rest.size()));
  }
  return row.name != "*" && same_name(row.name, name);
}

std::string usual_key(const Field& member, Section section) {
  for (const SettingRow& row : setting_rows) {
    if (has_row(section, row) && answers_to(row, member.key)) return std::string(row.name);
  }
  const std::vector<std::string_view> names = member_names(section);
  for (const std::string_view name : names) {
    if (same_name(name, member.key)) return std::string(name);
  }
  for (const SettingRow& row : setting_rows) {
    if (row.name == "name" || !answers_to(row, member.key)) continue;
    member.fail(fmt::format("unknown key here; did you mean \"{}\"{}?", row.path,
                            has_row(Section::spec, row) ? " at the top level" : ""));
  }
  member.fail("unknown key; " + suggestion(member.key, names));
}

bool is_description(const Field& member) {
  const std::string key = folded(member.key);
  return key == "$schema" || key == "description" || key == "comment";
}

/// Results hold a list, since the first input is special and JSON objects keep no order.
void key_inputs_by_name(Field& inputs) {
  for (Field& input : inputs.children) {
    input.key = input.require("name").text();
    std::erase_if(input.children,
                  [](const Field& member) { return same_name(member.key, "name"); });
  }
  inputs.kind = Field::Kind::object;
}

void normalise_inputs(Field& inputs) {
  if (inputs.kind == Field::Kind::list) key_inputs_by_name(inputs);
  if (inputs.members().empty() || inputs.members().size() > max_inputs) {
    inputs.fail(fmt::format("{} inputs; name from 1 to {}", inputs.children.size(), max_inputs));
  }
  for (Field& input : inputs.children) {
    input.key = Field{Field::Kind::text, 0, input.key, "", {}, input.place}.identifier();
    normalise_keys(input, Section::input);
  }
}

void refuse_repeated_keys(const Field& object) {
  std::set<std::string_view> seen;
  for (const Field& member : object.children) {
    if (seen.insert(member.key).second) continue;
    member.fail(fmt::format("duplicate key: \"{}\" is given twice; keep one", member.key));
  }
}

}  // namespace

std::optional<Section> subsection(Section section, std::string_view name) {
  if (section == Section::inputs) return Section::input;
  const auto* found = std::ranges::find(section_names, name);
  if (name.empty() || found == section_names.end()) return std::nullopt;
  const auto inner = static_cast<Section>(found - section_names.begin());
  const bool of_an_input = inner == Section::image || inner == Section::sampler;
  if (section == Section::spec || (section == Section::input && of_an_input)) return inner;
  return std::nullopt;
}

Key key_in(Section section, std::string_view name) {
  for (std::size_t i = 0; i < key_count; ++i) {
    if (setting_rows[i].name == name && has_row(section, setting_rows[i])) return Key(i);
  }
  return "pattern.*";
}

void normalise_keys(Field& field, Section section) {
  if (field.kind == Field::Kind::null && section != Section::spec) return;
  if (field.kind == Field::Kind::sweep) {
    for (Field& choice : field.children) normalise_keys(choice, section);
    return;
  }
  if (section == Section::pattern && field.kind == Field::Kind::text) {
    field.children = {{Field::Kind::text, 0, field.content, "name", {}, field.place}};
    field.kind = Field::Kind::object;
  }
  if (section == Section::inputs) {
    normalise_inputs(field);
  } else if (!field.members().empty()) {
    std::erase_if(field.children, is_description);
    for (Field& member : field.children) {
      member.key = usual_key(member, section);
      if (const auto inner = subsection(section, member.key)) normalise_keys(member, *inner);
    }
  }
  refuse_repeated_keys(field);
}

}  // namespace textune
