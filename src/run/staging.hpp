#pragma once

#include <memory>
#include <vector>

#include "setup/staged_input.hpp"

namespace textune {

/// One variant, set up for one problem's inputs.
struct Staging {
  Variant variant;
  KernelSource kernel;
  std::vector<std::unique_ptr<StagedInput>> inputs;
};

}  // namespace textune
