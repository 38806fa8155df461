#include "measure/interleaving.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "measure/batch_timer.hpp"
#include "measure/sample_log.hpp"
#include "setup/stopwatch.hpp"
#include "setup/trace_range.hpp"
#include "tuner/statistics.hpp"

namespace textune {
namespace {

void launch_untimed(Device& device, const Trial& trial) {
  if (trial.reset) trial.reset();
  device.launch(trial.launch);
}

class Rounds {
 public:
  Rounds(Device& device, const Problem& problem, const TimingPolicy& policy,
         const InterleavingHooks& hooks)
      : device_(device),
        problem_(problem),
        policy_(policy),
        hooks_(hooks),
        rule_{policy.min_samples, policy.max_samples, policy.precision, policy.cap_s},
        leader_ms_(policy.objective_to_beat_ms) {}

  void run(std::span<const Trial> trials) {
    for (const Trial& trial : trials)
      running_.push_back({running_.size(), &trial, trial.result, BatchTimer(device_)});
    std::minstd_rand random{std::random_device{}()};
    while (!running_.empty()) {
      std::shuffle(running_.begin(), running_.end(), random);
      std::optional<double> calibration_ms;
      if (hooks_.calibrate) {
        calibration_ms = hooks_.calibrate();
        last_launched_ = nullptr;
      }
      for (Member& member : running_) take_sample(member, calibration_ms);
      if (leader_ms_) race();
      retire();
    }
  }

 private:
  struct Member {
    std::size_t position;
    const Trial* trial;
    Case result;
    BatchTimer timer;
    SampleLog log;
    double spent_s = 0;
    bool out = false;  ///< Failed or dropped.
  };

  /// Variants that differ only in their launch or parameters keep the same texels in the cache.
  [[nodiscard]] bool follows_its_like(const Trial& trial) const {
    if (last_launched_ == nullptr) return false;
    return last_launched_ == &trial ||
           (!trial.resources.empty() && trial.resources == last_launched_->resources);
  }

  void take_sample(Member& member, std::optional<double> calibration_ms) {
    hooks_.pulse();
    const TraceRange range("measure", member.result.id);
    const Stopwatch watch;
    try {
      bool displaced = !follows_its_like(*member.trial);
      const Sample sample = member.timer.sample([&](int launches) {
        return time_trial(device_, problem_, *member.trial, std::exchange(displaced, false),
                          launches);
      });
      member.log.add(sample, calibration_ms);
    } catch (const DeviceError& error) {
      if (error.kind == DeviceError::Kind::fault) throw;
      record_device_error(member.result, error);
      member.out = true;
    }
    last_launched_ = member.trial;
    member.spent_s += watch.elapsed_s();
  }

  [[nodiscard]] double fixed_cost_ms(const Member& member) const {
    return problem_.reuse ? member.result.setup_ms : 0;
  }

  /// The group's own best can lead too.
  void race() {
    const auto launches = static_cast<double>(problem_.reuse.value_or(1));
    const auto objective_ms = [&](const Member& member) {
      return fixed_cost_ms(member) + launches * tuner::median(member.log.times_ms());
    };
    double leader_ms = *leader_ms_;
    double step_ms = 0;
    for (const Member& member : running_) {
      if (member.result.status == Status::ok) leader_ms = std::min(leader_ms, objective_ms(member));
      step_ms = std::max(step_ms, member.log.step_ms());
    }
    for (Member& member : running_) {
      const double time_to_beat_ms = (leader_ms - fixed_cost_ms(member)) / launches;
      if (member.out || !tuner::RaceRule{}.stops(member.log.times_ms(), time_to_beat_ms, step_ms))
        continue;
      member.out = true;
      if (member.result.status != Status::ok) continue;
      member.result.status = Status::dropped;
      member.result.reason = fmt::format("can't win: {:.3g} ms against the leader's {:.3g} ms",
                                         objective_ms(member), leader_ms);
    }
  }

  /// Those that are precise enough go on beside those that are not, to share their conditions.
  void retire() {
    const auto precise = [&](const Member& member) {
      return member.out || rule_.stops(member.log.times_ms(), member.spent_s, member.log.step_ms());
    };
    const bool all_precise = std::ranges::all_of(running_, precise);
    std::erase_if(running_, [&](const Member& member) {
      const bool capped = member.log.taken() >= policy_.max_samples ||
                          (member.spent_s >= policy_.cap_s && precise(member));
      if (!all_precise && !capped && !member.out) return false;
      Case result = member.result;
      member.log.write_to(result);
      hooks_.finished(member.position, result);
      return true;
    });
  }

  Device& device_;
  const Problem& problem_;
  const TimingPolicy& policy_;
  const InterleavingHooks& hooks_;
  tuner::PrecisionRule rule_;
  std::optional<double> leader_ms_;
  std::vector<Member> running_;
  const Trial* last_launched_ = nullptr;
};

}  // namespace

Timing time_trial(Device& device, const Problem& problem, const Trial& trial, bool displaced,
                  int launches) {
  const std::int64_t cache_bytes = device.info().l2_bytes;
  const bool fits_cache = cache_bytes == 0 || trial.result.source_bytes <= cache_bytes;
  if (problem.cache == Cache::warm && displaced && fits_cache) launch_untimed(device, trial);
  if (problem.cache == Cache::warm && !trial.reset)
    return device.time_together(trial.launch, launches);
  return mean_of_timings(launches, [&] {
    if (trial.reset) trial.reset();
    if (problem.cache == Cache::cold) device.flush_cache();
    return device.time(trial.launch);
  });
}

void time_interleaved(Device& device, const Problem& problem, std::span<const Trial> trials,
                      const TimingPolicy& policy, const InterleavingHooks& hooks) {
  Rounds(device, problem, policy, hooks).run(trials);
}

void warm_up(Device& device, std::span<const Trial> trials) {
  const double duration_s = device.info().kind == DeviceKind::gpu ? 0.02 : 0.002;
  if (trials.empty()) return;
  const TraceRange range("warm-up");
  std::size_t turn = 0;
  const auto launch_next = [&] { launch_untimed(device, trials[turn++ % trials.size()]); };
  const Stopwatch watch;
  try {
    device.wake(launch_next);
    while (watch.elapsed_s() < duration_s) {
      launch_next();
      device.finish();
    }
  } catch (const DeviceError& error) {
    // Any other error comes again when the trial is timed, and is then recorded.
    if (error.kind == DeviceError::Kind::fault) throw;
  }
}

void record_device_error(Case& failed, const DeviceError& error) {
  const bool refused = error.kind == DeviceError::Kind::refused;
  failed.status = Status::unsupported;
  failed.reason =
      fmt::format("{}: {}", refused ? "the device refused" : "out of memory", error.what());
}

}  // namespace textune
