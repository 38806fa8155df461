#pragma once

#include <string>
#include <vector>

#include "space/expression.hpp"
#include "space/problem_quantities.hpp"

namespace textune {

/// A condition on a problem, such as "width * height <= 1e6 && filter != 'point'".
class Constraint {
 public:
  /// Throws InputError with what is wrong and the way out.
  explicit Constraint(const std::string& text);

  /// It holds for a problem that lacks something that it names, such as a stream's angle.
  [[nodiscard]] bool holds(const Problem& problem, const DeviceInfo* device) const;

 private:
  Expression expression_;
  std::vector<Quantity> quantities_;
};

}  // namespace textune
