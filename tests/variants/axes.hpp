#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"

namespace textune {

/// One thing that a spec or a variant can set, and the values to try.
struct SweptAxis {
  std::string name;
  std::vector<std::string> values;
};
const std::vector<SweptAxis>& swept_axes();

/// For each axis, the index of its value, or `unset` to leave it to the default.
using AxisRow = std::vector<int>;
constexpr int unset = -1;

/// What a row means, or the name of the rule that refuses it.
struct RowCase {
  Problem problem;
  Variant variant;
  std::string command;  ///< The arguments that give it to `textune sweep`.
  std::optional<std::string> refused_by;
};
RowCase row_case(const AxisRow& row, const DeviceInfo& device);

}  // namespace textune
