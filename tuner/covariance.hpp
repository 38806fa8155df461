#pragma once

#include <Eigen/Core>

namespace textune::tuner {

/// Matérn 3/2 over weighted features, plus a constant that stands for an unknown mean. It is
/// relative to the signal's variance, which is estimated apart.
struct Covariance {
  static constexpr float of_self = 2;

  Eigen::ArrayXf weights;  ///< Inverse squared length scales.
  float noise = 0;

  /// Of `point` with each row of `points`.
  [[nodiscard]] Eigen::VectorXf between(const Eigen::Ref<const Eigen::ArrayXXf>& points,
                                        const Eigen::ArrayXf& point) const;
};

Covariance prior_covariance(const Eigen::ArrayXd& prior_weights);

/// Moves `start` toward the most probable covariance. A log-normal prior keeps a few dozen scores
/// from being overfitted.
Covariance fit_covariance(const Eigen::ArrayXXf& points, const Eigen::VectorXd& scores,
                          const Covariance& prior, const Covariance& start);

}  // namespace textune::tuner
