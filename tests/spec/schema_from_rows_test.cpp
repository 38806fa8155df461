// Writes the entries of schemas/spec.schema.json that come from the table of settings. The
// definitions that they refer to, such as the forms of an extent, are edited in the file itself.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "data/input_file.hpp"
#include "data/json_text.hpp"
#include "spec/keys.hpp"

namespace textune {
namespace {

constexpr const char* schema_path = "schemas/spec.schema.json";

Field json_member(std::string_view key, std::string_view json) {
  Field field = parse_fields(json, std::make_shared<Origin>(Origin{schema_path}));
  field.key = key;
  return field;
}

Field& member_of(Field& object, std::string_view key) {
  const auto found = std::ranges::find(object.children, key, &Field::key);
  if (found != object.children.end()) return *found;
  return object.children.emplace_back(Field{.key = std::string(key)});
}

std::string_view definition_of(const SettingRow& row) {
  if (!row.schema.empty()) return row.schema;
  if (row.kind == ValueKind::boolean) return "boolean";
  if (row.kind == ValueKind::text) return "text";
  if (row.kind == ValueKind::choice) return row.name;
  const bool is_whole = row.kind == ValueKind::integer && row.out_of_range == OutOfRange::refused;
  if (is_whole && row.lowest >= 0) return row.lowest >= 1 ? "count" : "natural";
  return "number";
}

Field entry_of(const SettingRow& row) {
  JsonMembers json;
  if (!row.help.empty()) json.text("description", row.help);
  const std::string_view definition = definition_of(row);
  json.text("$ref", fmt::format("#/$defs/{}", definition));
  if (row.out_of_range == OutOfRange::refused) {
    const bool implied = definition != "number" && row.lowest <= 1;
    if (row.lowest && !implied) json.plain("minimum", *row.lowest);
    if (row.highest) json.plain("maximum", *row.highest);
  }
  return json_member(row.name, json.object());
}

Field choice_definition(const SettingRow& row) {
  constexpr std::string_view form = R"({{"anyOf": [{{"enum": ["{}"]}}, {{"type": "null"}},
      {{"$ref": "#/$defs/sweep", "properties": {{"sweep": {{"items": {{"$ref": "#/$defs/{}"}}}}}}}}]}})";
  return json_member(row.name, fmt::format(form, fmt::join(row.choices, R"(", ")"), row.name));
}

/// Replaces the keys of one object of a spec. Those that open another object or hold a note stay.
void write_section(Field& definitions, Section section) {
  const std::string_view name = section_names[static_cast<std::size_t>(section)];
  Field& forms = member_of(member_of(definitions, name.empty() ? "spec" : name), "anyOf");
  std::vector<Field>& entries = member_of(forms.children.front(), "properties").children;
  std::erase_if(entries, [&](const Field& entry) {
    return !subsection(section, entry.key) && entry.key != "$schema" && entry.key != "description";
  });
  for (const SettingRow& row : setting_rows) {
    if (row.section == section) entries.push_back(entry_of(row));
  }
}

Field with_entries_from_rows(Field schema) {
  Field& definitions = member_of(schema, "$defs");
  for (const Section section : {Section::spec, Section::image, Section::sampler, Section::output}) {
    write_section(definitions, section);
  }
  for (const SettingRow& row : setting_rows) {
    if (row.kind != ValueKind::choice || !row.schema.empty()) continue;
    member_of(definitions, row.name) = choice_definition(row);
  }
  return schema;
}

/// A value stays on one line where that is short, and so does a list of names.
std::string laid_out(const Field& value, std::size_t indent = 0) {
  if (value.kind == Field::Kind::text) return json_quoted(value.content);
  const bool is_object = value.kind == Field::Kind::object;
  if (!is_object && value.kind != Field::Kind::list) return value.shown();
  std::vector<std::string> parts;
  for (const Field& child : value.children) {
    parts.push_back((is_object ? json_quoted(child.key) + ": " : "") + laid_out(child, indent + 2));
  }
  const std::string_view brackets = is_object ? "{}" : "[]";
  std::string line = fmt::format("{}{}{}", brackets[0], fmt::join(parts, ", "), brackets[1]);
  const bool is_short = indent + line.size() <= 110 && line.find('\n') == std::string::npos;
  if (is_short || value.key == "enum") return line;
  const std::string margin = "\n" + std::string(indent, ' ');
  const std::string separator = "," + margin + "  ";
  return fmt::format("{}{}  {}{}{}", brackets[0], margin, fmt::join(parts, separator), margin,
                     brackets[1]);
}

TEST(SpecSchema, HoldsWhatTheRowsOfTheSettingsSay) {
  const Field committed = json_member("", read_text_file(schema_path, max_spec_bytes));
  const std::string expected = laid_out(with_entries_from_rows(committed));
  if (std::getenv("TEXTUNE_UPDATE_SCHEMA") != nullptr) {
    ASSERT_TRUE(std::ofstream(schema_path) << expected << '\n');
    return;
  }
  EXPECT_TRUE(laid_out(committed) == expected)
      << schema_path << " is stale. From the repository's root, run: TEXTUNE_UPDATE_SCHEMA=1 "
      << "build/bin/spec-tests --gtest_filter='SpecSchema.Holds*'";
}

}  // namespace
}  // namespace textune
