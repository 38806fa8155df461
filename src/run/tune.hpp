#pragma once

#include <filesystem>
#include <vector>

#include "run/budget.hpp"
#include "run/run_loop.hpp"
#include "tuner/search.hpp"

namespace textune {

struct TuneOptions {
  /// Every storage and the user's baseline are tried, however small the budget is.
  Budget budget{.time_s = 30};
  tuner::Strategy strategy = tuner::Strategy::model;
  /// Results files whose timings inform the search, and whose winners it tries first.
  std::vector<std::filesystem::path> warm_starts;
  bool stops_early = true;  ///< The search ends once more of it is unlikely to gain 1%.
};

/// Searches each problem's variants, then times the finalists afresh and names the best.
Results tune(const Spec& spec, const TuneOptions& options, const RunOptions& run);

}  // namespace textune
