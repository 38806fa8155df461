#pragma once

#include <optional>

#include "run/run_loop.hpp"

namespace textune {

struct SweepOptions {
  /// How many fresh worker processes time each case. The regression gate wants at least three.
  int processes = 3;
  /// A problem gets further processes, up to this many, while a case is too noisy for the gate.
  int most_processes = 12;
  /// If this is set, each process takes exactly this many samples, and doesn't stop by confidence.
  std::optional<int> samples;
};

/// Measures each problem on its `sweep_variants`. To time given variants again, as `rerun` does,
/// change `command`, and give `problems` one set of pins for each variant.
RunPlan sweep_plan(const SweepOptions& options);

Results sweep(const Spec& spec, const SweepOptions& options, const RunOptions& run);

}  // namespace textune
