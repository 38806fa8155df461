#include "compare/comparison_formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace textune {
namespace {

constexpr std::size_t max_markdown_rows = 100;

std::size_t count_outcome(const Comparison& comparison, Outcome outcome) {
  return std::ranges::count(comparison.cases, outcome, &CaseVerdict::outcome);
}

std::string summary_line(const Comparison& comparison) {
  std::vector<std::string> counts;
  if (!comparison.compared_any()) counts.emplace_back("nothing could be compared");
  for (const Outcome outcome : all_of<Outcome>()) {
    const std::size_t count = count_outcome(comparison, outcome);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(outcome)));
  }
  const char* headline = comparison.inconclusive() ? "Inconclusive" : "Failed";
  std::string line = fmt::format(
      "{}: {} ({}).", comparison.passed() ? "Passed" : headline, fmt::join(counts, ", "),
      comparison.is_of_code ? "the compiler's facts, and no times"
                            : fmt::format("threshold {:g}%", 100 * comparison.threshold));
  if (count_outcome(comparison, Outcome::undecided) > 0 && !comparison.strict)
    line += " Undecided cases pass under --no-strict.";
  return line;
}

constexpr const char* remedy_lead =
    "The undecided cases are neither shown to be slower nor shown not to be. To settle them, run:";

std::string ratio_text(const CaseVerdict& verdict) {
  if (!verdict.times) return "";
  return fmt::format("{:.3f} [{:.3f}, {:.3f}]", verdict.times->ratio, verdict.times->interval[0],
                     verdict.times->interval[1]);
}

std::string time_text(const CaseVerdict& verdict, double TimeRatio::*side) {
  return verdict.times ? fmt::format("{:.4g}", *verdict.times.*side) : "";
}

std::string winner_line(const WinnerChange& change) {
  const auto variant = [&](std::string_view id) {
    return id.substr(id.starts_with(change.problem_id + "/") ? change.problem_id.size() + 1 : 0);
  };
  return fmt::format("The winner of {} changed from {} to {}{}.", change.problem_id,
                     variant(change.base_id), variant(change.new_id),
                     change.tied ? ", within a tie" : "");
}

std::vector<std::string> remarks(const Comparison& comparison) {
  std::vector<std::string> lines = comparison.notes;
  for (const WinnerChange& change : comparison.winner_changes) lines.push_back(winner_line(change));
  return lines;
}

/// Sorts the verdicts from the most harmless to the worst.
std::vector<const CaseVerdict*> by_severity(const Comparison& comparison) {
  std::vector<const CaseVerdict*> order;
  order.reserve(comparison.cases.size());
  for (const CaseVerdict& verdict : comparison.cases) order.push_back(&verdict);
  std::ranges::stable_sort(order, {}, [&](const CaseVerdict* verdict) {
    return std::pair(comparison.fails(*verdict), verdict->outcome);
  });
  return order;
}

/// Names the device only where there are several.
auto case_labeller(const Comparison& comparison) {
  const bool several = std::ranges::any_of(comparison.cases, [&](const CaseVerdict& verdict) {
    return verdict.device != comparison.cases[0].device;
  });
  return [several](const CaseVerdict& verdict) {
    return (several ? verdict.device + " " : "") + verdict.id +
           (verdict.detail.empty() ? "" : " (" + verdict.detail + ")");
  };
}

/// Control characters become spaces, and `special` ones character references, which XML and
/// Markdown both read as plain text.
std::string escaped_text(std::string_view text, std::string_view special = "") {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}
std::string in_markdown(std::string_view text) { return escaped_text(text, "&<>|*_`[]\\~$@#"); }
std::string in_xml(std::string_view text) { return escaped_text(text, "&<>\""); }

std::string verdict_json(const CaseVerdict& verdict) {
  const std::string times =
      verdict.times
          ? fmt::format(R"("base_ms":{},"new_ms":{},"ratio":{},"interval":[{},{}])",
                        json_number(verdict.times->base_ms), json_number(verdict.times->new_ms),
                        json_number(verdict.times->ratio), json_number(verdict.times->interval[0]),
                        json_number(verdict.times->interval[1]))
          : R"("base_ms":null,"new_ms":null,"ratio":null,"interval":null)";
  return fmt::format(R"({{"device":{},"id":{},"verdict":"{}",{},"threshold":{},"detail":{}}})",
                     json_quoted(verdict.device), json_quoted(verdict.id), name_of(verdict.outcome),
                     times, verdict.threshold, json_quoted(verdict.detail));
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  const auto row =
      fmt::runtime(comparison.is_of_code ? "{0:<9}  {4}\n" : "{:<9}  {:>9}  {:>9}  {:<23}  {}\n");
  std::string text =
      fmt::format(row, "verdict", "base ms", "new ms", "ratio [95% interval]", "case");
  const auto label = case_labeller(comparison);
  for (const CaseVerdict* verdict : by_severity(comparison)) {
    text += fmt::format(row, name_of(verdict->outcome), time_text(*verdict, &TimeRatio::base_ms),
                        time_text(*verdict, &TimeRatio::new_ms), ratio_text(*verdict),
                        escaped_text(label(*verdict)));
  }
  text += '\n';
  for (const std::string& line : remarks(comparison)) text += escaped_text(line) + '\n';
  if (!comparison.remedy.empty())
    text += fmt::format("{}\n  {}\n", remedy_lead, escaped_text(comparison.remedy));
  return text + summary_line(comparison) + '\n';
}

std::string comparison_json(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (const Outcome outcome : all_of<Outcome>()) {
    counts.push_back(
        fmt::format(R"("{}":{})", name_of(outcome), count_outcome(comparison, outcome)));
  }
  std::vector<std::string> notes(comparison.notes.size());
  std::ranges::transform(comparison.notes, notes.begin(), json_quoted);
  std::vector<std::string> cases(comparison.cases.size());
  std::ranges::transform(comparison.cases, cases.begin(), verdict_json);
  std::vector<std::string> winners;
  for (const WinnerChange& change : comparison.winner_changes) {
    winners.push_back(fmt::format(R"({{"device":{},"problem_id":{},"base":{},"new":{},"tied":{}}})",
                                  json_quoted(change.device), json_quoted(change.problem_id),
                                  json_quoted(change.base_id), json_quoted(change.new_id),
                                  change.tied));
  }
  return fmt::format(
      "{{\"passed\":{},\"inconclusive\":{},\"remedy\":{},\"counts\":{{{}}},\"notes\":[{}],"
      "\n\"winner_changes\":[{}],\n"
      "\"cases\":[\n{}\n]}}\n",
      comparison.passed(), comparison.inconclusive(),
      comparison.remedy.empty() ? "null" : json_quoted(comparison.remedy), fmt::join(counts, ","),
      fmt::join(notes, ","), fmt::join(winners, ",\n"), fmt::join(cases, ",\n"));
}

std::string comparison_markdown(const Comparison& comparison) {
  std::string text = "### textune\n\n**" + summary_line(comparison) + "**\n";
  // An indented line is code, whatever it holds.
  if (!comparison.remedy.empty())
    text += fmt::format("\n{}\n\n    {}\n", remedy_lead, escaped_text(comparison.remedy));
  const auto add_lines = [&](std::string_view head, const std::vector<std::string>& lines) {
    if (lines.empty()) return;
    const std::size_t shown = std::min(lines.size(), max_markdown_rows);
    text += fmt::format("\n{}{}\n", head, fmt::join(std::span(lines).first(shown), "\n"));
    if (shown < lines.size()) text += fmt::format("\nAnd {} more.\n", lines.size() - shown);
  };
  std::vector<std::string> rows;
  const auto label = case_labeller(comparison);
  for (const CaseVerdict* verdict : by_severity(comparison)) {
    if (verdict->outcome == Outcome::same) continue;
    rows.push_back(fmt::format(
        fmt::runtime(comparison.is_of_code ? "| {} | {} |" : "| {} | {} | {} | {} | {} |"),
        name_of(verdict->outcome), in_markdown(label(*verdict)), ratio_text(*verdict),
        time_text(*verdict, &TimeRatio::base_ms), time_text(*verdict, &TimeRatio::new_ms)));
  }
  std::ranges::reverse(rows);
  add_lines(
      comparison.is_of_code
          ? "| Verdict | Case |\n|---|---|\n"
          : "| Verdict | Case | Ratio [95% interval] | Base ms | New ms |\n|---|---|---|--:|--:|\n",
      rows);
  std::vector<std::string> items = remarks(comparison);
  for (std::string& item : items) item = "- " + in_markdown(item);
  add_lines("", items);
  return text;
}

std::string comparison_junit(const Comparison& comparison) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const CaseVerdict& verdict : comparison.cases) {
    std::string message(name_of(verdict.outcome));
    if (verdict.times) message += ": ratio " + ratio_text(verdict);
    if (!verdict.detail.empty()) message += ": " + in_xml(verdict.detail);
    std::string body = fmt::format("<system-out>{}</system-out>", message);
    if (comparison.fails(verdict)) {
      ++failures;
      body = fmt::format(R"(<failure type="{}" message="{}"/>)", name_of(verdict.outcome), message);
    } else if (verdict.outcome > Outcome::faster || (!verdict.times && !comparison.is_of_code)) {
      ++skipped;
      body = fmt::format(R"(<skipped message="{}"/>)", message);
    }
    cases += fmt::format("<testcase classname=\"{}\" name=\"{}\" time=\"{:.6f}\">{}</testcase>\n",
                         in_xml(verdict.device), in_xml(verdict.id),
                         verdict.times ? verdict.times->new_ms / 1000 : 0, body);
  }
  const std::size_t empty = comparison.compared_any() ? 0 : 1;
  if (empty != 0) {
    cases +=
        R"(<testcase classname="textune" name="gate"><failure message="nothing could be compared"/></testcase>)"
        "\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"textune\" "
      "tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}<system-out>{}</system-out>\n"
      "</testsuite>\n</testsuites>\n",
      comparison.cases.size() + empty, failures + empty, skipped, cases,
      in_xml(fmt::format("{}", fmt::join(remarks(comparison), " "))));
}

}  // namespace textune
