#pragma once

#include <string>
#include <vector>

#include "space/expression.hpp"
#include "space/problem_quantities.hpp"

namespace textune {

/// A condition on a problem, such as "width * height <= 1e6 && filter != 'point'".
class Constraint {
 public:
  /// Throws InputError, which says what is wrong with the text and how to fix it.
  explicit Constraint(const std::string& text);

  /// A constraint also holds if it names something that the problem lacks, such as `angle` for the
  /// stream pattern.
  [[nodiscard]] bool holds(const Problem& problem, const DeviceInfo* device) const;

 private:
  Expression expression_;
  std::vector<Quantity> quantities_;
};

}  // namespace textune
