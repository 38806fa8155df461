#pragma once

#include <span>
#include <string>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "results/results.hpp"

namespace textune {

/// The cases that a verdict speaks of. All but the winner may be null.
struct Standings {
  const Case* winner = nullptr;
  const Case* global = nullptr;    ///< The best that reads global memory; may be the winner.
  const Case* texture = nullptr;   ///< The global's closest rival among the textures.
  const Case* baseline = nullptr;  ///< What the user ships today, whatever its status.
};

/// The answer in words: against the user's baseline first, then textures against global loads.
std::string verdict_sentence(const Problem& problem, const DeviceInfo& device,
                             const Standings& standings);

/// Which of some failed cases to quote. What a device lacks says less than what went wrong, such
/// as a kernel that doesn't compile.
const Case& most_telling(std::span<const Case* const> failed);

}  // namespace textune
