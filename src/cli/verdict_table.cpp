#include "cli/verdict_table.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>

#include "cli/settings_summary.hpp"
#include "cli/text_table.hpp"
#include "run/best.hpp"
#include "run/verdict.hpp"
#include "space/variant_settings.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

constexpr std::size_t most_tables = 8;
constexpr std::size_t most_table_rows = 12;

std::vector<ProblemCases> by_problem(const Results& results, const std::string& device) {
  std::vector<ProblemCases> problems;
  std::map<std::string_view, std::size_t> places;
  for (const Case& measured : results.cases) {
    if (measured.device != device) continue;
    const auto [place, is_new] = places.try_emplace(measured.problem_id, problems.size());
    if (is_new) problems.emplace_back();
    problems[place->second].cases.push_back(&measured);
  }
  for (const Best& best : results.best) {
    const auto place = places.find(best.problem_id);
    if (best.device == device && place != places.end()) problems[place->second].best = &best;
  }
  return problems;
}

std::string in_bold(const std::string& text) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool styled = isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
  return styled ? "\033[1m" + text + "\033[0m" : text;
}

bool was_timed(const Case& measured) { return !measured.samples_ms.empty(); }

std::string remarks_on(const Case& measured, const Best& best) {
  const auto among = [&](const std::vector<std::string>& ids) {
    return std::ranges::count(ids, measured.id) > 0;
  };
  std::string remarks;
  const auto add = [&](bool applies, std::string_view remark) {
    if (applies) remarks.append(remarks.empty() ? "" : ", ").append(remark);
  };
  add(measured.id == best.case_id, "best");
  add(among(best.ties), "tie");
  add(measured.id == best.baseline, "baseline");
  add(measured.id == best.global && measured.id != best.case_id, "best global");
  add(measured.status == Status::over_error, "over error limit");
  add(among(best.front) && measured.id != best.case_id, "on the time/error front");
  return remarks;
}

/// The cases that the verdict names, and the fastest case of each other method.
std::vector<const Case*> cases_to_show(const Problem& problem, std::vector<const Case*> cases,
                                       const Best& best) {
  std::erase_if(cases, [](const Case* measured) {
    return !was_timed(*measured) || measured->status == Status::dropped;
  });
  std::ranges::stable_sort(cases, {}, [&](const Case* measured) {
    return std::pair(measured->status != Status::ok, objective_ms(problem, *measured));
  });
  std::set<std::string> methods;
  std::vector<const Case*> shown;
  for (const Case* measured : cases) {
    const bool is_new =
        methods.insert(describe(problem, parse_variant(problem, measured->variant))).second;
    if (!remarks_on(*measured, best).empty() || (is_new && shown.size() < most_table_rows)) {
      shown.push_back(measured);
    }
  }
  return shown;
}

TableRow table_row(const Problem& problem, const Case& measured, const Best& best) {
  const Variant variant = parse_variant(problem, measured.variant);
  return {describe(problem, variant),
          launch_shape(variant),
          fmt::format("{} ±{:.2g}", short_number(measured.time_ms),
                      (measured.interval_ms[1] - measured.interval_ms[0]) / 2),
          short_number(measured.setup_ms),
          short_number(objective_ms(problem, measured)),
          measured.max_error ? fmt::format("{:.2g}", *measured.max_error) : "-",
          short_number(static_cast<double>(measured.extra_bytes) / (1 << 20)),
          remarks_on(measured, best)};
}

void print_table(const Problem& problem, const ProblemCases& group) {
  constexpr std::ptrdiff_t total_column = 4;
  std::vector<TableRow> rows{
      {"variant", "block", "kernel ms", "setup ms", "total ms", "max error", "extra MiB", ""}};
  const Best best = group.best != nullptr ? *group.best : Best{};
  for (const Case* measured : cases_to_show(problem, group.cases, best)) {
    rows.push_back(table_row(problem, *measured, best));
  }
  if (!problem.reuse) {
    for (TableRow& row : rows) row.erase(row.begin() + total_column);
  }
  if (rows.size() > 1) print_aligned(rows);
}

std::string verdict_on(const ProblemCases& group) {
  if (group.best != nullptr) return group.best->verdict;
  const Case& telling = most_telling(group.cases);
  return fmt::format("No variant can be used. One is {}: {}", name_of(telling.status),
                     telling.reason);
}

std::string unjudged_remark(const std::vector<const Case*>& cases) {
  std::int64_t most = 0;
  for (const Case* measured : cases) {
    if (was_timed(*measured)) most = std::max(most, measured->unjudged_values);
  }
  if (most == 0) return "";
  return fmt::format(
      " Of a case's values, up to {} were not judged: they take in a NaN or an infinity, or too "
      "many texels.",
      most);
}

/// Failed checks and faults are counted by name, so that nobody takes them for mere skips.
std::string tally(const std::vector<const Case*>& cases, bool explain) {
  std::size_t timed = 0;
  std::map<Status, int> skipped;
  for (const Case* measured : cases) {
    if (was_timed(*measured)) {
      ++timed;
    } else {
      ++skipped[measured->status];
    }
  }
  std::string text = fmt::format("{} measured", timed);
  const std::string unjudged = unjudged_remark(cases);
  if (skipped.empty()) return text + "." + unjudged;
  std::string kinds;
  for (const auto& [status, count] : skipped) {
    kinds += fmt::format("{}{} {}", kinds.empty() ? "" : ", ", count, name_of(status));
  }
  return fmt::format("{}, {} skipped ({}{}).{}", text, cases.size() - timed, kinds,
                     explain ? "" : "; --explain says why", unjudged);
}

void print_reasons(const ProblemCases& group) {
  for (const Case* measured : group.cases) {
    if (measured->status == Status::ok) continue;
    const std::size_t prefix = std::min(measured->problem_id.size() + 1, measured->id.size());
    fmt::print("  {}: {}: {}\n", measured->id.substr(prefix), name_of(measured->status),
               measured->reason);
  }
}

void print_problem(const ProblemCases& group, bool tuned, bool explain) {
  const Problem problem = parse_problem(group.cases.front()->problem);
  fmt::print("\n{}\n", group.cases.front()->problem_id);
  print_table(problem, group);
  fmt::print("{}\n{} {} cache.{}\n", in_bold(verdict_on(group)), tally(group.cases, explain),
             problem.cache == Cache::cold ? "Cold" : "Warm",
             tuned && group.best != nullptr ? " Winner re-measured." : "");
  if (explain) print_reasons(group);
}

/// Follows the summary of many problems, whose own tables are left out.
void print_failures_and_tally(const std::vector<ProblemCases>& problems, const DeviceInfo& device) {
  std::vector<const Case*> cases;
  for (const ProblemCases& group : problems) {
    if (group.best == nullptr)
      fmt::print("{}\n  {}\n", in_bold(group.cases.front()->problem_id), verdict_on(group));
    cases.insert(cases.end(), group.cases.begin(), group.cases.end());
  }
  fmt::print("{} problems: {}{}\n", problems.size(), tally(cases, false),
             device.kind == DeviceKind::cpu ? cpu_caveat : "");
}

void print_sentences(const std::vector<ProblemCases>& problems, const DeviceInfo& device) {
  for (const ProblemCases& group : problems) {
    std::string verdict = verdict_on(group);
    if (verdict.ends_with(cpu_caveat)) verdict.resize(verdict.rfind(cpu_caveat));
    fmt::print("{}\n  {}\n", group.cases.front()->problem_id, in_bold(verdict));
  }
  if (device.kind == DeviceKind::cpu) fmt::print("{}\n", std::string_view(cpu_caveat).substr(1));
}

}  // namespace

void DetailFlags::add_to(std::vector<Option>& options) {
  options.push_back({"--brief", "Print each problem's verdict, and no tables", &brief});
  options.push_back({"--explain", "Print every table, and why cases were skipped", &explain});
}

void print_verdicts(const Results& results, const DetailFlags& detail) {
  const bool explain = detail.explain;
  for (const DeviceRecord& device : results.devices) {
    const std::vector<ProblemCases> problems = by_problem(results, device.info.id);
    if (problems.empty()) continue;
    fmt::print("{} ({}, {})\n", device.info.name, device.info.id,
               device.info.kind == DeviceKind::cpu ? "CPU" : "GPU");
    if (detail.brief && !explain) {
      print_sentences(problems, device.info);
      continue;
    }
    const bool has_tables = problems.size() <= most_tables || explain;
    for (std::size_t i = 0; has_tables && i < problems.size(); ++i)
      print_problem(problems[i], results.command == "tune", explain);
    if (problems.size() > 1) print_settings_summary(problems);
    if (!has_tables) print_failures_and_tally(problems, device.info);
  }
  std::fflush(stdout);  // Keeps the tables ahead of a later message in a shared log.
}

}  // namespace textune
