#pragma once

#include <string>

#include "run/sweep.hpp"

namespace textune {

/// Verifies and times the `ok` cases of `earlier` as a sweep does. If `run` names no device, it
/// takes the model that they ran on, if this host has one. `origin` names `earlier` in messages.
Results rerun(const Results& earlier, const std::string& origin, const SweepOptions& options,
              RunOptions run);

}  // namespace textune
