#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "reference/narrowing.hpp"
#include "reference/pattern_model.hpp"

namespace textune {

/// One tuned result that a header can choose at run time.
struct Tuned {
  Problem problem;
  Variant variant;
  DeviceInfo measured_on;
  DeviceInfo target;  ///< What the code is planned for. The variant is legal on it.
  std::string case_id;
  double time_ms = 0;
  PatternModel model;                 ///< Empty for the user's own kernel.
  std::vector<NarrowedRange> ranges;  ///< For each input; the scale is 0 where it is not known.
};

/// The text of a header. The results all have one meaning, and `name` is a C identifier.
std::string emitted_header(const std::vector<Tuned>& results, Backend language,
                           const std::string& name);

}  // namespace textune
