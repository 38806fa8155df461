#pragma once

#include <Eigen/Core>
#include <vector>

#include "tuner/space.hpp"

namespace textune::tuner {

/// A space's points as inputs to the Gaussian process. Two points differ in a feature by min(|a -
/// b|, 1), so a feature is either a quantity in [0, 1] or a whole-numbered label.
struct Features {
  Eigen::ArrayXXf values;        ///< There is a row for each point, and a column for each feature.
  Eigen::ArrayXd prior_weights;  ///< How much each feature is expected to matter.
};

Features features_of(const Space& space);

/// The values that a parameter takes, in ascending order.
std::vector<double> levels_of(const Space& space, std::size_t parameter);

/// Counts each point's sizes that are not powers of two. Parameters that stay under 16 don't count.
std::vector<int> count_non_power_of_two_sizes(const Space& space);

}  // namespace textune::tuner
