#pragma once

#include <vector>

#include "run/budget.hpp"
#include "run/tune_log.hpp"

namespace textune {

/// The finalists are the variants that a verdict may name: the leaders, the best of each storage,
/// the best global variants, the user's baseline, and the best trade-offs of time against error.
std::vector<const Evaluation*> choose_finalists(const ProblemRun& run, const TuneLog& log);

/// The part of a time budget that the search must leave for `run_finals`.
double finals_reserve_s(const ProblemRun& run, const TuneLog& log, double budget_s);

/// Times the finalists again, interleaved, in fresh workers. Every other variant that was `ok`
/// becomes `dropped`, so that a lucky early timing can't win.
void run_finals(ProblemRun& run, const TuneLog& log, const Budget& budget);

}  // namespace textune
