#pragma once

#include <string>

namespace stand_in {

enum class Unit {
  device_code,  ///< A module from a source in which host code is an error, as it is for NVRTC.
  module,       ///< A module, which leaves out its source's host code.
  program
};

/// Turns what is left of CUDA in preprocessed source into C++, and keeps every line's number.
/// Each kernel gains a static variable, `stand_in_kernel`, that describes it.
std::string rewrite_for_host(std::string text, Unit unit);

}  // namespace stand_in
