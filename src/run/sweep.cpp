#include "run/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compare/slowdown.hpp"
#include "measure/case_timing.hpp"
#include "measure/workbench.hpp"
#include "results/named_files.hpp"
#include "run/best.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

/// Variants that are interleaved at a time: all of a default sweep's, and few enough that little is
/// lost with an interrupted group.
constexpr std::size_t sweep_group_size = 12;

TimingPolicy sweep_policy(const SweepOptions& options, int pass) {
  // Processes differ by more than their samples do, so each takes only its share.
  const TimingPolicy by_confidence{.min_samples = std::max(7, 15 / options.processes),
                                   .max_samples = std::max(7, 90 / options.processes),
                                   .cap_s = 0.45 / options.processes};
  TimingPolicy policy = options.samples ? exact_samples(*options.samples) : by_confidence;
  policy.calibrate = true;
  policy.verify = pass == 0;
  return policy;
}

const Case* recorded_case(const ProblemRun& run, const std::string& id) {
  const auto found = std::ranges::find(run.cases, id, &Case::id);
  return found == run.cases.end() ? nullptr : &*found;
}

/// The variants that this pass has still to time. It records every case that is refused.
std::vector<Variant> variants_due(ProblemRun& run) {
  const DeviceInfo& device = run.session.device();
  std::vector<Variant> due;
  std::set<std::string> seen;
  for (Variant& variant : sweep_variants(run.problem, run.pins, device)) {
    Case blank = unmeasured_case(run.problem, variant, device);
    if (!seen.insert(blank.id).second) continue;
    if (const Case* recorded = recorded_case(run, blank.id)) {
      if (is_timed(recorded->status) && std::ssize(recorded->process_samples) <= run.pass)
        due.push_back(std::move(variant));
    } else if (const auto refusal = refusal_of(run.problem, variant, device)) {
      blank.status = Status::unsupported;
      blank.reason = refusal->message();
      run.record(blank);
    } else {
      due.push_back(std::move(variant));
    }
  }
  return due;
}

bool is_noisy(const Case& measured) {
  return measured.status == Status::ok && too_noisy_to_pass(repeats_of(measured));
}

std::optional<Best> sweep_problem(ProblemRun& run, const SweepOptions& options) {
  run.session.find_ceilings();
  const std::vector<Variant> due = variants_due(run);
  const auto record = [&](std::size_t /*member*/, const Case& measured) {
    const Case* earlier = recorded_case(run, measured.id);
    Case pooled = earlier != nullptr ? *earlier : measured;
    if (earlier != nullptr) pool_process(pooled, measured);
    run.record(pooled);
  };
  const auto group_at = [&](std::size_t start) {
    start = std::min(start, due.size());
    return std::span(due).subspan(start, std::min(sweep_group_size, due.size() - start));
  };
  for (std::size_t start = 0; start < due.size(); start += sweep_group_size) {
    run.advance(static_cast<double>(start) / static_cast<double>(due.size()));
    if (run.pass == 0 && run.session.compiles_ahead())
      run.session.compile_ahead(run.problem, group_at(start), group_at(start + sweep_group_size));
    run.session.measure(run.problem, group_at(start), sweep_policy(options, run.pass), record);
  }
  if (run.pass + 1 < options.processes) return std::nullopt;
  return best_of(run.problem, run.session.device(), run.cases);
}

}  // namespace

RunPlan sweep_plan(const SweepOptions& options) {
  return {.command = "sweep",
          .settings =
              fmt::format("--processes {}{}", options.processes,
                          options.samples ? fmt::format(" --samples {}", *options.samples) : ""),
          .passes = options.processes,
          .needs_another_pass =
              [options](std::span<const Case> cases, int passes) {
                return passes < options.most_processes && std::ranges::any_of(cases, is_noisy);
              },
          .work = [options](ProblemRun& run) { return sweep_problem(run, options); }};
}

Results sweep(const Spec& spec, const SweepOptions& options, const RunOptions& run) {
  RunPlan plan = sweep_plan(options);
  plan.spec_hash = spec.hash();
  plan.reads_textures = spec.may_read_textures();
  plan.files = record_files(spec.files());
  plan.problems = [&](const DeviceInfo& device) { return problem_list(spec, device); };
  return run_problems(plan, run);
}

}  // namespace textune
