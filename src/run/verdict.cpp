#include "run/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/best.hpp"
#include "run/bound.hpp"
#include "space/variant_settings.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

std::string method_name(const Problem& problem, const Case& measured) {
  return describe(problem, parse_variant(problem, measured.variant));
}

std::string over_launches(const Problem& problem) {
  if (!problem.reuse) return "";
  return fmt::format(" over {} launch{}", *problem.reuse, *problem.reuse == 1 ? "" : "es");
}

/// Noise only adds time. So a few disturbed samples of the winner, which widen its interval, leave
/// no doubt about a rival that is far slower even at its best.
bool within_noise(const Problem& problem, const Case& winner, const Case& rival) {
  constexpr double clear_factor = 1.25;
  const tuner::Contender first = contender_of(problem, winner);
  const tuner::Contender second = contender_of(problem, rival);
  return tuner::overlap(first.interval, second.interval) &&
         second.interval[0] <= clear_factor * first.cost;
}

std::string times_as_fast(const Problem& problem, const Case& winner, const Case& rival,
                          std::string_view rival_name) {
  return fmt::format("{:.2f}x as fast as {}{}", speedup(problem, winner, rival), rival_name,
                     over_launches(problem));
}

/// It gives the intervals, since the ratio of two such medians would mean nothing.
std::string too_noisy(const Problem& problem, const Case& winner, const Case& rival,
                      std::string_view rival_name) {
  const auto range = [&](const Case& measured) {
    const tuner::Interval interval = contender_of(problem, measured).interval;
    return fmt::format("{:.3g} to {:.3g} ms", interval[0], interval[1]);
  };
  return fmt::format(
      "Too noisy to tell: {} took {}{}, against {} for {}. Measure again on a quiet device.",
      method_name(problem, winner), range(winner), over_launches(problem), range(rival),
      rival_name);
}

std::string search_sentence(const SearchStory& search) {
  if (search.end == SearchEnd::converged) {
    return fmt::format(
        " The search stopped early, after {} variants: more was unlikely to gain 1%.",
        search.evaluations);
  }
  if (search.end != SearchEnd::openers) return "";
  return " The budget allowed no search beyond the openers, which are each storage's first "
         "variant; raise --budget to tune them.";
}

std::string against_baseline(const Problem& problem, const Case& winner, const Case& baseline) {
  const std::string name = method_name(problem, baseline);
  if (&baseline == &winner) {
    return fmt::format("Keep your baseline ({}): nothing measured clearly beats it. ", name);
  }
  if (baseline.status != Status::ok) {
    return fmt::format("Your baseline ({}) is {}: {}. ", name, name_of(baseline.status),
                       baseline.reason);
  }
  if (within_noise(problem, winner, baseline))
    return too_noisy(problem, winner, baseline, "your baseline") + " ";
  return fmt::format("Your baseline ({}) can be beaten: the winner is {}. ", name,
                     times_as_fast(problem, winner, baseline, "it"));
}

std::string against_untouched(const Problem& problem, const Case& winner, const Case& untouched) {
  if (&untouched == &winner) return "Keep your kernel as it is: nothing measured clearly beats it.";
  if (untouched.status != Status::ok) {
    return fmt::format("The case that runs your kernel as it is ended as {}: {}.",
                       name_of(untouched.status), untouched.reason);
  }
  if (within_noise(problem, winner, untouched))
    return too_noisy(problem, winner, untouched, "your kernel as it is");
  const Variant variant = parse_variant(problem, winner.variant);
  return fmt::format("The winner, at {}, is {}.", launch_shape(variant),
                     times_as_fast(problem, winner, untouched, "your kernel as it is"));
}

std::string global_wins(const Problem& problem, const Case& winner, const Case* texture) {
  const std::string name = method_name(problem, winner);
  if (texture == nullptr)
    return fmt::format("Use {}: no texture variant was there to compare it with.", name);
  if (tuner::tied(contender_of(problem, winner), contender_of(problem, *texture))) {
    return fmt::format("No measurable difference: use a pointer ({}).", name);
  }
  if (within_noise(problem, winner, *texture))
    return too_noisy(problem, winner, *texture, method_name(problem, *texture));
  const auto launches = break_even_launches(*texture, winner);
  const std::string outlook =
      launches && texture->time_ms < winner.time_ms
          ? fmt::format("That would pay from launch {}.", *launches)
          : "Of the textures that ran and passed, none pays at any launch count.";
  return fmt::format("Use {}: {}. {}", name,
                     times_as_fast(problem, winner, *texture, method_name(problem, *texture)),
                     outlook);
}

std::string texture_wins(const Problem& problem, const Case& winner, const Case* global) {
  const std::string name = method_name(problem, winner);
  if (global == nullptr)
    return fmt::format("Use {}: no global variant was there to compare it with.", name);
  if (tuner::tied(contender_of(problem, winner), contender_of(problem, *global))) {
    return "It ties with global loads.";
  }
  if (within_noise(problem, winner, *global))
    return too_noisy(problem, winner, *global, "global loads");
  const std::int64_t launches = break_even_launches(winner, *global).value_or(0);
  const std::string outlook =
      launches > 1 ? fmt::format("from launch {}. Below that, use global loads.", launches)
                   : "from the first launch.";
  // The verdict has said by now that the untouched kernel should be kept.
  const bool is_kept = parse_variant(problem, winner.variant).is_untouched();
  return fmt::format("{} {}; {} pays {}", is_kept ? "It is" : "Use " + name + ":",
                     times_as_fast(problem, winner, *global, "global loads"),
                     is_kept ? "its texture" : "it", outlook);
}

}  // namespace

std::string verdict_sentence(const Problem& problem, const DeviceInfo& device,
                             const Standings& standings) {
  const Case& winner = *standings.winner;
  std::string verdict = "It reads no texture, so only its blocks and parameters were tried.";
  if (!problem.kernel || problem.kernel->reads_inputs()) {
    verdict = standings.global == &winner ? global_wins(problem, winner, standings.texture)
                                          : texture_wins(problem, winner, standings.global);
  }
  if (standings.baseline != nullptr && !problem.has_kernel_as_written()) {
    verdict.insert(0, against_baseline(problem, winner, *standings.baseline));
  } else if (standings.baseline != nullptr &&
             verdict.find("as fast as your kernel") == std::string::npos &&
             verdict.find("for your kernel") == std::string::npos) {
    verdict.insert(0, against_untouched(problem, winner, *standings.baseline) + " ");
  }
  if (standings.lacks_hardware_filter) verdict += " The hardware filter could not run.";
  verdict += bound_sentences(problem, winner);
  if (standings.search) verdict += search_sentence(*standings.search);
  if (device.kind == DeviceKind::cpu) verdict += cpu_caveat;
  return verdict;
}

const Case& most_telling(std::span<const Case* const> failed) {
  const auto faulty = std::ranges::find_if(
      failed, [](const Case* measured) { return measured->status != Status::unsupported; });
  return faulty != failed.end() ? **faulty : *failed.front();
}

}  // namespace textune
