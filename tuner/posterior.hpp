#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>

#include "tuner/covariance.hpp"

namespace textune::tuner {

struct Prediction {
  Eigen::ArrayXf mean;
  Eigen::ArrayXf deviation;
};

/// A Gaussian process's belief about a fixed set of candidates. Adding a point and predicting each
/// take one pass over candidates x points, since the factorisation only ever gains a row.
class Posterior {
 public:
  Posterior(Covariance covariance, Eigen::ArrayXXf candidates, Eigen::Index most_points);

  [[nodiscard]] Eigen::Index size() const { return size_; }
  void add(const Eigen::ArrayXf& point);

  /// `scores` has an entry for each point added. A missing score is taken to be as predicted, which
  /// steers the rest of a batch away from the points that are already in it.
  [[nodiscard]] Prediction predict(std::span<const std::optional<double>> scores) const;

 private:
  Covariance covariance_;
  Eigen::ArrayXXf candidates_;
  Eigen::ArrayXXf points_;
  Eigen::MatrixXf cholesky_;  ///< This is the Cholesky factor of the added points' covariance.
  /// The candidates' covariance with the added points, times the inverse of the Cholesky factor.
  Eigen::MatrixXf whitened_;
  Eigen::ArrayXf variance_;
  Eigen::Index size_ = 0;
};

}  // namespace textune::tuner
