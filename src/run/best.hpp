#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "results/results.hpp"
#include "run/verdict.hpp"
#include "tuner/ranking.hpp"

namespace textune {

/// What a tune minimises: setup_ms + reuse * time_ms, or time_ms where there is no `reuse`.
double objective_ms(const Problem& problem, const Case& measured);

/// The rival's objective divided by the challenger's, so it is above 1 if the challenger is faster.
double speedup(const Problem& problem, const Case& challenger, const Case& rival);

/// Reduces a case to the objective and error that the tuner ranks by. Its complexity is left at 0.
/// JSON has no infinity, so an error that is missing counts as infinite.
tuner::Contender contender_of(const Problem& problem, const Case& measured);

/// The first launch count at which `challenger` has cost less in all than `rival`. It is 0 where
/// the challenger needs no more set-up, and absent where it never pays. A saving within the timer's
/// step counts as none.
std::optional<std::int64_t> break_even_launches(const Case& challenger, const Case& rival);

/// Picks the winner among one problem's cases on one device. Returns nothing if no case is `ok`.
std::optional<Best> best_of(const Problem& problem, const DeviceInfo& device,
                            std::span<const Case> cases, std::optional<SearchStory> search = {});

}  // namespace textune
