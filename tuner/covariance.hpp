#pragma once

#include <Eigen/Core>

namespace textune::tuner {

/// The covariance function of the search's Gaussian process: Matérn 3/2 over weighted features,
/// plus a constant for the unknown mean, plus linear trends. It is relative to the signal's
/// variance, which is estimated separately.
struct Covariance {
  Eigen::ArrayXf weights;  ///< A feature's weight is its inverse squared length scale.
  float noise = 0;
  Eigen::ArrayXf trends;  ///< The variance of the slope along each of the last few features.

  /// The variance at each row of `points`.
  [[nodiscard]] Eigen::ArrayXf variances(const Eigen::Ref<const Eigen::ArrayXXf>& points) const;

  /// The covariance of `point` with each row of `points`.
  [[nodiscard]] Eigen::VectorXf between(const Eigen::Ref<const Eigen::ArrayXXf>& points,
                                        const Eigen::ArrayXf& point) const;
};

Covariance prior_covariance(const Eigen::ArrayXd& prior_weights);

/// Takes a few steps from `start` toward the covariance that best explains the scores. A log-normal
/// prior around `prior` keeps a few dozen scores from being overfitted. The trends stay as they
/// are.
Covariance fit_covariance(const Eigen::ArrayXXf& points, const Eigen::VectorXd& scores,
                          const Covariance& prior, const Covariance& start);

}  // namespace textune::tuner
