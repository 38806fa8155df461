#pragma once

#include <string>

#include "run/sweep.hpp"

namespace textune {

/// Verifies and times the `ok` cases of `earlier` as a sweep does. Without a device in `run`, it
/// takes the one that they ran on, if that is here. `origin` names `earlier` in messages.
Results rerun(const Results& earlier, const std::string& origin, const SweepOptions& options,
              RunOptions run);

}  // namespace textune
