#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "model/problem.hpp"
#include "model/problem_data.hpp"

namespace textune {

/// One sampling call. An output is the weighted sum of its taps.
struct Tap {
  Coordinate coordinate;
  double weight = 1;
  /// How far the kernel's float32 arithmetic may move each part of `coordinate.at`, in its units.
  std::array<double, 3> slack{};
  double weight_slack = 0;
};

/// One 4-byte field of the `Pattern` struct in the pattern's kernel file.
struct PatternField {
  std::string name;
  std::variant<float, std::int32_t> value;
};

/// The host's half of a pattern: what its kernel is given, and what it should then read.
struct PatternModel {
  /// The fields are in the struct's order. There is at least one.
  std::vector<PatternField> fields;
  std::vector<float> table;  ///< This is the kernel's `table` argument. It may be empty.
  double fetches_per_output = 1;
  /// The taps of one output, worked out in float64. Where `pattern_reads_texels`, they lie at
  /// texel centres and mean a point fetch, whatever the sampler's filter.
  std::function<std::vector<Tap>(const Extent& position)> taps;
};

PatternModel pattern_model(const Problem& problem, const ProblemData& data);

/// The macros that specialise kernels/patterns/NAME.h. They depend on no data file.
std::map<std::string, std::string> pattern_defines(const Problem& problem);

}  // namespace textune
