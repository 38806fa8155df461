#pragma once

#include <Eigen/Core>
#include <optional>

#include "tuner/features.hpp"
#include "tuner/search.hpp"

namespace textune::tuner {

/// What a prior says of a space.
struct PriorScores {
  /// Each point's score, from 0 for the worst to 1 for the best. A point that the prior has no cost
  /// for is predicted from those that it has.
  Eigen::ArrayXf scores;
  Eigen::ArrayXd weights;  ///< How much each feature mattered among its better points.
};

/// Returns nothing for a prior that tells no two points apart.
std::optional<PriorScores> prior_scores(const Space& space, const Features& features,
                                        const Prior& prior);

}  // namespace textune::tuner
