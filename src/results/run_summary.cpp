#include "results/run_summary.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <span>

#include "tuner/statistics.hpp"

namespace textune {
namespace {

constexpr std::size_t stretches_of_one_process = 3;

using DeviceAndId = std::pair<std::string_view, std::string_view>;

/// A script may have edited the samples and left the counts.
bool has_fresh_processes(const Case& measured) {
  const auto& counts = measured.process_samples;
  return counts.size() > 1 && std::ranges::min(counts) > 0 &&
         std::accumulate(counts.begin(), counts.end(), std::int64_t{0}) ==
             std::ssize(measured.samples_ms);
}

std::vector<int> repeat_lengths(const Case& measured) {
  if (has_fresh_processes(measured)) return measured.process_samples;
  const std::size_t samples = measured.samples_ms.size();
  const std::size_t count = std::min(samples, stretches_of_one_process);
  std::vector<int> lengths;
  for (std::size_t i = 0; i < count; ++i)
    lengths.push_back(static_cast<int>((samples + i) / count));
  return lengths;
}

/// The typical ratio of each sample to the one beside it, since a disturbance hits neighbours
/// alike. The ratios often fall into clusters, between which a median jumps, so this is the
/// geometric mean of all but the outer fifths.
double central_ratio(std::span<const double> samples, std::span<const double> beside) {
  std::vector<double> ratios(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) ratios[i] = samples[i] / beside[i];
  std::ranges::sort(ratios);
  const std::size_t trimmed = (ratios.size() + 2) / 5;
  const auto kept = std::span(ratios).subspan(trimmed, ratios.size() - 2 * trimmed);
  double sum = 0;
  for (const double ratio : kept) sum += std::log(ratio);
  return kept.front() > 0 ? std::exp(sum / static_cast<double>(kept.size())) : tuner::median(kept);
}

/// Leaves out the samples on either side of a slow launch of the calibration kernel, which shows
/// that something else had the device just then.
void drop_disturbed(std::vector<double>& samples, std::vector<double>& calibration) {
  const double limit_ms = disturbed_ratio * std::ranges::min(calibration);
  std::vector<double> kept_samples;
  std::vector<double> kept_calibration;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double next_ms = calibration[std::min(i + 1, samples.size() - 1)];
    if (std::max(calibration[i], next_ms) > limit_ms) continue;
    kept_samples.push_back(samples[i]);
    kept_calibration.push_back(calibration[i]);
  }
  if (kept_samples.size() < enough_undisturbed) return;
  samples = std::move(kept_samples);
  calibration = std::move(kept_calibration);
}

enum class Beside { calibration, other_side };

/// `beside` holds another kernel's time next to each sample. It is ignored if its length differs.
std::vector<Repeat> repeats_beside(const Case& measured, const std::vector<double>& beside,
                                   Beside kind) {
  const bool calibrated = beside.size() == measured.samples_ms.size() &&
                          std::ranges::all_of(beside, [](double ms) { return ms > 0; });
  std::vector<Repeat> repeats;
  std::size_t first = 0;
  for (const int length : repeat_lengths(measured)) {
    const auto part_of = [&](const std::vector<double>& all) {
      const auto part = std::span(all).subspan(first, length);
      return std::vector(part.begin(), part.end());
    };
    std::vector<double> samples = part_of(measured.samples_ms);
    std::vector<double> others = calibrated ? part_of(beside) : std::vector<double>();
    if (calibrated && kind == Beside::calibration) drop_disturbed(samples, others);
    Repeat repeat{tuner::median(samples)};
    if (repeat.time_ms <= 0) return {};
    if (calibrated) repeat.calibration_ms = repeat.time_ms / central_ratio(samples, others);
    if (!std::isfinite(repeat.time_ms + repeat.calibration_ms)) return {};
    repeats.push_back(repeat);
    first += length;
  }
  return repeats;
}

double setup_per_launch_ms(const Case& measured) {
  if (measured.setup_ms == 0) return 0;
  const auto problem = nlohmann::json::parse(measured.problem, nullptr, false);
  const bool reused = problem.contains("reuse") && problem["reuse"].is_number();
  return reused ? measured.setup_ms / std::max(problem["reuse"].get<double>(), 1.0) : 0;
}

/// A merge may join tunes with sweeps, and a script's file may name no command.
std::set<DeviceAndId> searched_problems(const Results& results) {
  std::set<DeviceAndId> searched;
  if (results.command != "merge" && !results.command.empty()) return searched;
  for (const Case& measured : results.cases) {
    if (measured.evaluation || measured.status == Status::dropped) {
      searched.emplace(measured.device, measured.problem_id);
    }
  }
  return searched;
}

double median_of_repeats(const std::vector<Repeat>& repeats, double Repeat::*field) {
  std::vector<double> values;
  values.reserve(repeats.size());
  for (const Repeat& repeat : repeats) values.push_back(repeat.*field);
  return tuner::median(values);
}

}  // namespace

std::vector<Repeat> repeats_of(const Case& measured) {
  return repeats_beside(measured, measured.calibration_ms, Beside::calibration);
}

double apparent_timer_step_ms(std::span<const double> times_ms) {
  constexpr double step_ms = 0.001024;
  const auto on_grid = std::ranges::count_if(
      times_ms, [](double ms) { return std::abs(std::remainder(ms, step_ms)) < step_ms / 15; });
  return on_grid > 0 && 4 * on_grid >= 3 * std::ssize(times_ms) ? step_ms : 0;
}

RunSummary summarise_run(const Results& results, const std::string& origin) {
  RunSummary run{.origin = origin,
                 .command = results.command,
                 .date = results.date,
                 .kernel_hash = results.kernel_hash,
                 .files = results.files,
                 .devices = results.devices};
  const std::set<DeviceAndId> searched = searched_problems(results);
  std::set<DeviceAndId> winners;
  std::set<DeviceAndId> ties;
  for (const Best& best : results.best) {
    winners.emplace(best.device, best.case_id);
    for (const std::string& tie : best.ties) ties.emplace(best.device, tie);
  }
  run.cases.reserve(results.cases.size());
  for (const Case& measured : results.cases) {
    const bool winner = winners.contains({measured.device, measured.id});
    run.cases.push_back({
        .device = measured.device,
        .id = measured.id,
        .problem_id = measured.problem_id,
        .status = measured.status,
        .reason = measured.reason,
        .repeats = repeats_of(measured),
        .fresh_processes = has_fresh_processes(measured),
        .timer_step_ms = measured.timer_step_ms > 0 ? measured.timer_step_ms
                                                    : apparent_timer_step_ms(measured.samples_ms),
        .output_difference = measured.output_difference,
        .searched =
            results.command == "tune" || searched.contains({measured.device, measured.problem_id}),
        .winner = winner,
        .tied = ties.contains({measured.device, measured.id}),
        .setup_per_launch_ms = winner ? setup_per_launch_ms(measured) : 0,
    });
  }
  return run;
}

void apply_pairing(const Results& base, const Results& candidate, RunSummary& summary) {
  const bool one_run = base.command == "paired" && candidate.command == "paired" &&
                       base.spec_hash == candidate.spec_hash && base.date == candidate.date;
  if (!one_run || base.cases.size() != candidate.cases.size()) return;
  summary.paired = true;
  for (std::size_t i = 0; i < base.cases.size(); ++i) {
    const Case& before = base.cases[i];
    const Case& after = candidate.cases[i];
    if (before.id != after.id || before.process_samples != after.process_samples) continue;
    const std::vector<Repeat> anchors = repeats_beside(before, {}, Beside::other_side);
    const std::vector<Repeat> paired = repeats_beside(after, before.samples_ms, Beside::other_side);
    if (anchors.size() != paired.size() || typical_calibration_ms(paired) == 0) continue;
    for (std::size_t k = 0; k < paired.size(); ++k) {
      summary.cases[i].repeats[k] = {anchors[k].time_ms * paired[k].time_ms /
                                     paired[k].calibration_ms};
    }
  }
}

double typical_ms(const std::vector<Repeat>& repeats) {
  return median_of_repeats(repeats, &Repeat::time_ms);
}

double typical_calibration_ms(const std::vector<Repeat>& repeats) {
  const bool calibrated =
      std::ranges::all_of(repeats, [](const Repeat& repeat) { return repeat.calibration_ms > 0; });
  return calibrated ? median_of_repeats(repeats, &Repeat::calibration_ms) : 0;
}

}  // namespace textune
