#pragma once

#include <Eigen/Core>
#include <vector>

#include "tuner/space.hpp"

namespace textune::tuner {

/// A space as the model sees it. Two points differ in a feature by min(|a - b|, 1), so a feature
/// is either a quantity in [0, 1] or a whole-numbered label.
struct Features {
  Eigen::ArrayXXf values;        ///< A row for each point, a column for each feature.
  Eigen::ArrayXd prior_weights;  ///< How much each feature is expected to matter.
};

Features features_of(const Space& space);

/// For each point, how many of its sizes are not powers of two, where they could be.
std::vector<int> count_odd_sizes(const Space& space);

}  // namespace textune::tuner
