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
  /// Results files whose winners the search starts from.
  std::vector<std::filesystem::path> warm_starts;
};

/// Searches each problem's variants, then times the finalists afresh and names the best.
Results tune(const Spec& spec, const TuneOptions& options, const RunOptions& run);

}  // namespace textune
