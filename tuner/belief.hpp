#pragma once

#include <span>

#include "tuner/covariance.hpp"
#include "tuner/features.hpp"
#include "tuner/search.hpp"

namespace textune::tuner {

/// What a search believes of a space before it has evaluated anything: that hardware likes powers
/// of two, and that the priors' good points are good. Each belief is only the start of a trend,
/// whose slope the search's own costs then set.
struct Belief {
  Features features;  ///< They end in one for each trend.
  Covariance covariance;
  Eigen::ArrayXf expected_scores;
  /// The points to try first. They are the priors' best, and differ from each other, so that they
  /// show where this space departs from those.
  std::vector<std::size_t> opening;
};

Belief belief_about(const Space& space, std::span<const Prior> priors);

}  // namespace textune::tuner
