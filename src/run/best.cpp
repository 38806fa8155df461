#include "run/best.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "measure/case_timing.hpp"
#include "run/bound.hpp"
#include "space/variant_settings.hpp"
#include "space/variants.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

struct Entrant {
  const Case* measured;
  Variant variant;
  bool is_baseline;
};

std::vector<Entrant> entrants_of(const Problem& problem, const DeviceInfo& device,
                                 std::span<const Case> cases) {
  const std::optional<Variant> baseline = baseline_variant(problem, device);
  std::vector<Entrant> entrants;
  for (const Case& measured : cases) {
    Variant variant = parse_variant(problem, measured.variant);
    const bool is_baseline = baseline == variant;
    entrants.push_back({&measured, std::move(variant), is_baseline});
  }
  return entrants;
}

template <class Predicate>
std::vector<Entrant> those(std::vector<Entrant> entrants, Predicate keep) {
  std::erase_if(entrants, [&](const Entrant& entrant) { return !keep(entrant); });
  return entrants;
}

std::vector<tuner::Contender> contenders_of(const Problem& problem,
                                            std::span<const Entrant> entrants) {
  std::vector<tuner::Contender> contenders;
  for (const Entrant& entrant : entrants) {
    contenders.push_back(contender_of(problem, *entrant.measured));
    contenders.back().complexity =
        entrant.is_baseline ? std::numeric_limits<int>::min() : complexity(entrant.variant);
  }
  return contenders;
}

const Case* winner_among(const Problem& problem, std::span<const Entrant> entrants) {
  if (entrants.empty()) return nullptr;
  return entrants[tuner::rank(contenders_of(problem, entrants)).winner].measured;
}

bool reads_texture(const Entrant& entrant) {
  return std::ranges::any_of(entrant.variant.methods,
                             [](const Method& method) { return is_texture(method.storage); });
}

bool uses_hardware_filter(const Entrant& entrant) {
  return std::ranges::any_of(entrant.variant.methods,
                             [](const Method& method) { return method.fetch == Fetch::hardware; });
}

bool was_not_timed(const Entrant& entrant) { return entrant.measured->samples_ms.empty(); }

/// The texture that would pay for its set-up soonest or, where none would, the fastest.
const Case* closest_texture(std::span<const Entrant> textures, const Case& global) {
  if (textures.empty()) return nullptr;
  const auto promise = [&](const Entrant& entrant) {
    const auto launches = break_even_launches(*entrant.measured, global);
    return std::pair(launches.value_or(std::numeric_limits<std::int64_t>::max()),
                     entrant.measured->time_ms);
  };
  return std::ranges::min_element(textures, {}, promise)->measured;
}

/// Cases past the error limit belong to the front too: they show what a looser limit would buy.
std::vector<std::string> front_of(const Problem& problem, const std::vector<Entrant>& entrants) {
  const std::vector<Entrant> timed = those(entrants, [](const Entrant& entrant) {
    return !entrant.measured->samples_ms.empty() && is_timed(entrant.measured->status);
  });
  std::vector<std::string> front;
  for (const std::size_t i : tuner::pareto_front(contenders_of(problem, timed))) {
    front.push_back(timed[i].measured->id);
  }
  return front;
}

}  // namespace

double objective_ms(const Problem& problem, const Case& measured) {
  return contender_of(problem, measured).cost;
}

double speedup(const Problem& problem, const Case& challenger, const Case& rival) {
  const double challenger_ms = objective_ms(problem, challenger);
  return challenger_ms > 0 ? objective_ms(problem, rival) / challenger_ms : 1;
}

tuner::Contender contender_of(const Problem& problem, const Case& measured) {
  const auto total_ms = [&](double time_ms) {
    if (!problem.reuse) return time_ms;
    return measured.setup_ms + static_cast<double>(*problem.reuse) * time_ms;
  };
  double step_ms = measured.timer_step_ms;
  if (problem.reuse) {
    // The update is read from the same timer.
    step_ms *= static_cast<double>(*problem.reuse) + (measured.update_ms > 0 ? 1 : 0);
  }
  return {.cost = total_ms(measured.time_ms),
          .interval = {total_ms(measured.interval_ms[0]), total_ms(measured.interval_ms[1])},
          .error = measured.max_error.value_or(std::numeric_limits<double>::infinity()),
          .step = step_ms};
}

std::optional<std::int64_t> break_even_launches(const Case& challenger, const Case& rival) {
  const double extra_setup_ms = challenger.setup_ms - rival.setup_ms;
  const double step_ms = std::max(challenger.timer_step_ms, rival.timer_step_ms);
  const bool alike = tuner::within_one_step(step_ms, challenger.time_ms, rival.time_ms);
  const double saving_ms = alike ? 0 : rival.time_ms - challenger.time_ms;
  if (extra_setup_ms < 0 || (extra_setup_ms == 0 && saving_ms >= 0)) return 0;
  if (saving_ms <= 0) return std::nullopt;
  return static_cast<std::int64_t>(std::min(std::ceil(extra_setup_ms / saving_ms), 1e18));
}

std::optional<Best> best_of(const Problem& problem, const DeviceInfo& device,
                            std::span<const Case> cases, std::optional<SearchStory> search) {
  const std::vector<Entrant> entrants = entrants_of(problem, device, cases);
  const std::vector<Entrant> sound = those(entrants, [](const Entrant& entrant) {
    return entrant.measured->status == Status::ok && !entrant.measured->samples_ms.empty();
  });
  if (sound.empty()) return std::nullopt;

  const tuner::Ranking ranking = tuner::rank(contenders_of(problem, sound));
  const Case& winner = *sound[ranking.winner].measured;
  Best best{.case_id = winner.id, .device = winner.device, .problem_id = winner.problem_id};
  for (const std::size_t tie : ranking.ties) best.ties.push_back(sound[tie].measured->id);
  best.front = front_of(problem, entrants);

  const auto reads_global = [](const Entrant& entrant) { return is_global(entrant.variant); };
  Standings standings{.winner = &winner, .search = search};
  standings.global = reads_global(sound[ranking.winner])
                         ? &winner
                         : winner_among(problem, those(sound, reads_global));
  if (standings.global != nullptr) {
    best.global = standings.global->id;
    best.speedup_over_global = speedup(problem, winner, *standings.global);
    best.break_even_launches = break_even_launches(winner, *standings.global);
    standings.texture = closest_texture(those(sound, reads_texture), *standings.global);
  }
  if (const auto baseline = std::ranges::find(entrants, true, &Entrant::is_baseline);
      baseline != entrants.end()) {
    standings.baseline = baseline->measured;
    best.baseline = baseline->measured->id;
    if (!baseline->measured->samples_ms.empty()) {
      best.speedup_over_baseline = speedup(problem, winner, *baseline->measured);
    }
  }
  const std::vector<Entrant> filtered = those(entrants, uses_hardware_filter);
  standings.lacks_hardware_filter =
      !filtered.empty() && std::ranges::all_of(filtered, was_not_timed);
  best.bound = bound_of(problem, winner);
  if (search) best.search_end = search->end;
  best.verdict = verdict_sentence(problem, device, standings);
  return best;
}

}  // namespace textune
