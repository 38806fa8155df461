#include "compare/code_comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "model/error.hpp"

namespace textune {
namespace {

std::optional<double> in_percent(std::optional<double> share) {
  return share ? std::optional(std::round(1000 * *share) / 10) : std::nullopt;
}

/// Sets the outcome and the detail, for a case that compiled on both sides.
void judge_facts(const KernelFacts& before, const KernelFacts& after, CaseVerdict& verdict) {
  std::vector<std::string> faults;
  std::vector<std::string> changes;
  const auto note = [&](std::string_view name, const auto& from, const auto& to, bool is_fault) {
    if (!from || !to || *from == *to) return;
    (is_fault ? faults : changes).push_back(fmt::format("{} {} -> {}", name, *from, *to));
  };
  note("spilled bytes", before.spill_bytes, after.spill_bytes,
       after.spill_bytes > before.spill_bytes);
  note("occupancy in %", in_percent(before.occupancy), in_percent(after.occupancy),
       after.occupancy < before.occupancy);
  note("registers", before.registers, after.registers, false);
  note("local bytes", before.local_bytes, after.local_bytes, false);
  note("shared bytes", before.shared_bytes, after.shared_bytes, false);
  note("instructions", before.instructions, after.instructions, false);
  verdict.outcome = !faults.empty()    ? Outcome::broken
                    : !changes.empty() ? Outcome::changed
                                       : Outcome::same;
  faults.insert(faults.end(), changes.begin(), changes.end());
  verdict.detail = fmt::format("{}", fmt::join(faults, ", "));
  if (verdict.outcome == Outcome::broken ||
      (before.spill_bytes && after.spill_bytes &&
       before.occupancy.has_value() == after.occupancy.has_value()))
    return;
  verdict.outcome = Outcome::undecided;
  verdict.detail = "one side lacks the compiler's facts";
}

/// Either case may be null. There is no verdict on a case that compiles on neither side.
std::optional<CaseVerdict> judge_code(const CodeCase* before, const CodeCase* after) {
  const bool was_ok = before != nullptr && before->status == Status::ok;
  const CodeCase& either = after != nullptr ? *after : *before;
  CaseVerdict verdict{.id = either.id, .problem_id = either.problem_id};
  if (after == nullptr) {
    verdict.outcome = Outcome::missing;
    return was_ok ? std::optional(verdict) : std::nullopt;
  }
  if (after->status == Status::ok) {
    verdict.outcome = Outcome::added;
    if (was_ok) judge_facts(before->code, after->code, verdict);
    return verdict;
  }
  if (!was_ok && (after->status == Status::unsupported || before != nullptr)) return {};
  verdict.outcome = Outcome::broken;
  verdict.detail = fmt::format("it is {}: {}", name_of(after->status),
                               after->reason.substr(0, after->reason.find('\n')));
  return verdict;
}

}  // namespace

Comparison compare_code(const CodeFacts& base, const CodeFacts& candidate,
                        const GateOptions& options) {
  Comparison comparison{.strict = options.strict, .is_of_code = true};
  if (base.target != candidate.target) {
    const std::string difference = fmt::format("from {} to {}", base.target, candidate.target);
    if (!options.allow_different_devices) {
      throw InputError(
          fmt::format("the targets differ, {}; check both for one --target, or pass "
                      "--allow-different-devices",
                      difference));
    }
    comparison.notes.push_back(fmt::format("The target changed {}.", difference));
  }
  if (base.compiler != candidate.compiler) {
    comparison.notes.push_back(
        fmt::format("The compiler changed from {} to {}.", base.compiler, candidate.compiler));
  }
  std::map<std::string_view, std::array<const CodeCase*, 2>> pairs;
  for (const CodeCase& each : base.cases) pairs[each.id][0] = &each;
  for (const CodeCase& each : candidate.cases) pairs[each.id][1] = &each;
  for (const std::string& pattern : options.only) {
    const auto matches = [&](const CodeCase& each) {
      return matches_case(pattern, each.id, each.problem_id);
    };
    if (std::ranges::none_of(base.cases, matches) && std::ranges::none_of(candidate.cases, matches))
      refuse_idle_pattern(pattern);
  }
  for (const auto& [id, sides] : pairs) {
    std::optional<CaseVerdict> verdict = judge_code(sides[0], sides[1]);
    if (!verdict || !options.selects(verdict->id, verdict->problem_id)) continue;
    verdict->device = candidate.target;
    if (!options.thresholds.of(verdict->id, verdict->problem_id))
      verdict->outcome = Outcome::ignored;
    comparison.cases.push_back(*std::move(verdict));
  }
  return comparison;
}

}  // namespace textune
