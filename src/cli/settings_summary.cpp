#include "cli/settings_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/text_table.hpp"
#include "run/best.hpp"
#include "space/texture_plan.hpp"
#include "space/variant_settings.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

/// One of the parts of a problem's id that lie between slashes.
struct IdPart {
  std::string key;
  std::string value;
  std::string text;
};

std::vector<IdPart> parts_of(const std::string& id) {
  constexpr std::array leading_keys{"pattern", "type", "extent", "format"};
  std::vector<IdPart> parts;
  std::istringstream texts(id);
  for (std::string text; std::getline(texts, text, '/');) {
    const std::size_t equals = text.find('=');
    if (parts.size() < leading_keys.size()) {
      parts.push_back({leading_keys[parts.size()], text, text});
    } else {
      parts.push_back(
          {text.substr(0, equals), equals == text.npos ? "true" : text.substr(equals + 1), text});
    }
  }
  return parts;
}

/// An id leaves out a setting that has its default value, but the problem's record has it.
std::string default_value(const Case& measured, const std::string& key) {
  const auto problem = nlohmann::json::parse(measured.problem);
  for (const char* section : {"/sampler/", "/pattern/", "/image/", "/"}) {
    const nlohmann::json::json_pointer place(section);
    if (!problem.contains(place.parent_pointer() / key)) continue;
    nlohmann::json value = problem[place.parent_pointer() / key];
    if (value.is_array() && !value.empty() &&
        std::ranges::count(value, value[0]) == std::ssize(value))
      value = value[0];
    if (value.is_number()) return fmt::format("{:g}", value.get<double>());
    if (value.is_string()) return value;
    if (value.is_boolean()) return value.dump();
  }
  return "default";
}

/// The first columns of the table, with their headings, and the part of the ids that never varies.
struct SweptSettings {
  std::string fixed;
  std::vector<TableRow> rows;
};

SweptSettings swept_settings(std::span<const ProblemCases> problems) {
  constexpr std::size_t most_columns = 4;
  std::vector<std::vector<IdPart>> ids;
  std::map<std::string, std::size_t> counts;
  for (const ProblemCases& group : problems) {
    for (const IdPart& part : ids.emplace_back(parts_of(group.cases[0]->problem_id)))
      ++counts[part.key + "=" + part.value];
  }
  const auto is_fixed = [&](const IdPart& part) {
    return counts[part.key + "=" + part.value] >= problems.size();
  };
  const auto joined_texts = [](const std::vector<IdPart>& parts, const auto& wanted) {
    std::vector<std::string_view> texts;
    for (const IdPart& part : parts) {
      if (wanted(part)) texts.push_back(part.text);
    }
    return fmt::format("{}", fmt::join(texts, "/"));
  };
  SweptSettings swept{joined_texts(ids[0], is_fixed)};
  TableRow keys;
  for (std::vector<IdPart>& parts : ids) {
    std::erase_if(parts, is_fixed);
    for (const IdPart& part : parts) {
      if (std::ranges::count(keys, part.key) == 0) keys.push_back(part.key);
    }
  }
  const bool has_columns = keys.size() <= most_columns;
  swept.rows.push_back(has_columns ? keys : TableRow{"problem"});
  for (std::size_t i = 0; i < ids.size(); ++i) {
    TableRow& row = swept.rows.emplace_back();
    if (!has_columns) row.push_back(joined_texts(ids[i], [](const IdPart&) { return true; }));
    for (std::size_t k = 0; has_columns && k < keys.size(); ++k) {
      const auto part = std::ranges::find(ids[i], keys[k], &IdPart::key);
      row.push_back(part != ids[i].end() ? part->value
                                         : default_value(*problems[i].cases[0], keys[k]));
    }
  }
  return swept;
}

constexpr std::array way_names{"global loads", "hardware filter", "other texture"};

/// The variant's place among those names. The hardware must choose the level and the taps too.
std::size_t way_of(const Variant& variant) {
  const auto leaves_all_to_hardware = [](const Method& method) {
    return method.fetch == Fetch::hardware && method.level_choice == LevelChoice::hardware;
  };
  if (is_global(variant)) return 0;
  return std::ranges::any_of(variant.methods, leaves_all_to_hardware) ? 1 : 2;
}

std::string error_text(const Case& measured) {
  if (measured.supersampled_error) return fmt::format("{:.2g} rms", *measured.supersampled_error);
  return measured.max_error ? fmt::format("{:.2g}", *measured.max_error) : "";
}

/// Adds the time and the error of the fastest `ok` case of each way, and names the winner.
void add_costs(const ProblemCases& group, TableRow& row) {
  const Problem problem = parse_problem(group.cases[0]->problem);
  std::array<const Case*, way_names.size()> fastest{};
  std::string winner = "none";
  for (const Case* measured : group.cases) {
    if (measured->status != Status::ok || measured->samples_ms.empty()) continue;
    const Variant variant = parse_variant(problem, measured->variant);
    const Case*& known = fastest[way_of(variant)];
    if (known == nullptr || objective_ms(problem, *measured) < objective_ms(problem, *known))
      known = measured;
    if (group.best != nullptr && group.best->case_id == measured->id)
      winner = describe(problem, variant);
  }
  for (const Case* measured : fastest) {
    row.push_back(measured == nullptr ? "-" : short_number(objective_ms(problem, *measured)));
    row.push_back(measured == nullptr ? "" : error_text(*measured));
  }
  row.push_back(winner);
}

}  // namespace

void print_settings_summary(std::span<const ProblemCases> problems) {
  auto [fixed, rows] = swept_settings(problems);
  for (const std::string name : way_names) rows[0].insert(rows[0].end(), {name + " ms", "error"});
  rows[0].emplace_back("best that ran");
  for (std::size_t i = 0; i < problems.size(); ++i) add_costs(problems[i], rows[i + 1]);
  fmt::print("\n{}{}what each setting costs\n", fixed, fixed.empty() ? "" : ": ");
  print_aligned(rows);
  const auto any_cell = [&table = rows](const auto& test) {
    return std::ranges::any_of(table,
                               [&](const TableRow& row) { return std::ranges::any_of(row, test); });
  };
  if (any_cell([](const std::string& cell) { return cell == "-"; }))
    fmt::print("A dash means that no such variant ran and passed.\n");
  if (any_cell([](const std::string& cell) { return cell.ends_with(" rms"); }))
    fmt::print(
        "An rms error is against a supersampled image. Any other is the largest of one fetch.\n");
}

}  // namespace textune
