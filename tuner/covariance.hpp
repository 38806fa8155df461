#pragma once

#include <Eigen/Core>

namespace textune::tuner {

/// The covariance function of the search's Gaussian process: Matérn 3/2 over weighted features,
/// plus a constant for the unknown mean. It is relative to the signal's variance, which is
/// estimated separately.
struct Covariance {
  static constexpr float self_covariance = 2;

  Eigen::ArrayXf weights;  ///< A feature's weight is its inverse squared length scale.
  float noise = 0;

  /// The covariance of `point` with each row of `points`.
  [[nodiscard]] Eigen::VectorXf between(const Eigen::Ref<const Eigen::ArrayXXf>& points,
                                        const Eigen::ArrayXf& point) const;
};

Covariance prior_covariance(const Eigen::ArrayXd& prior_weights);

/// Takes a few steps from `start` toward the covariance that best explains the scores. A log-normal
/// prior around `prior` keeps a few dozen scores from being overfitted.
Covariance fit_covariance(const Eigen::ArrayXXf& points, const Eigen::VectorXd& scores,
                          const Covariance& prior, const Covariance& start);

}  // namespace textune::tuner
