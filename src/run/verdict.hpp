#pragma once

#include <span>
#include <string>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "results/results.hpp"

namespace textune {

/// How a tune's search went.
struct SearchStory {
  SearchEnd end = SearchEnd::budget;
  std::int64_t evaluations = 0;
};

/// The cases that a verdict speaks of. All but the winner may be null.
struct Standings {
  const Case* winner = nullptr;
  /// The best case that reads global memory, which may be the winner.
  const Case* global = nullptr;
  /// The texture case that comes closest to paying off against `global`.
  const Case* texture = nullptr;
  const Case* baseline = nullptr;  ///< What the user ships today, whatever its status.
  /// The hardware filter was among the variants, but none of those that use it was timed.
  bool lacks_hardware_filter = false;
  std::optional<SearchStory> search;
};

constexpr const char* cpu_caveat = " Measured on a CPU: this predicts nothing about GPUs.";

/// Words the answer. It compares the winner with the user's baseline first, and then textures with
/// global loads. Then it says what bounds the winner, and whether the search was cut short.
std::string verdict_sentence(const Problem& problem, const DeviceInfo& device,
                             const Standings& standings);

/// Picks the failed case to quote to the user. One that went wrong, such as a kernel that doesn't
/// compile, says more than one that the device doesn't support.
const Case& most_telling(std::span<const Case* const> failed);

}  // namespace textune
