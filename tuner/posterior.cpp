#include "tuner/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace textune::tuner {

Posterior::Posterior(Covariance covariance, Eigen::ArrayXXf candidates, Eigen::Index most_points)
    : covariance_(std::move(covariance)),
      candidates_(std::move(candidates)),
      points_(most_points, candidates_.cols()),
      cholesky_(most_points, most_points),
      whitened_(candidates_.rows(), most_points),
      variance_(covariance_.variances(candidates_)) {}

void Posterior::add(const Eigen::ArrayXf& point) {
  const Eigen::Index n = size_++;
  Eigen::VectorXf row = covariance_.between(points_.topRows(n), point);
  cholesky_.topLeftCorner(n, n).triangularView<Eigen::Lower>().solveInPlace(row);
  const float variance = covariance_.variances(point.transpose())[0];
  const float pivot = std::sqrt(std::max(variance - row.squaredNorm(), 0.0F) + covariance_.noise);
  points_.row(n) = point;
  cholesky_.row(n).head(n) = row;
  cholesky_(n, n) = pivot;
  whitened_.col(n) =
      (covariance_.between(candidates_, point) - whitened_.leftCols(n) * row) / pivot;
  variance_ -= whitened_.col(n).array().square();
}

Prediction Posterior::predict(std::span<const std::optional<double>> scores) const {
  Eigen::VectorXf surprises = Eigen::VectorXf::Zero(size_);
  float known = 0;
  for (Eigen::Index i = 0; i < size_; ++i) {
    if (!scores[i]) continue;
    const float expected = cholesky_.row(i).head(i).dot(surprises.head(i));
    surprises[i] = (static_cast<float>(*scores[i]) - expected) / cholesky_(i, i);
    ++known;
  }
  const float signal = std::max(surprises.squaredNorm() / std::max(known, 1.0F), 1e-6F);
  return {.mean = whitened_.leftCols(size_) * surprises,
          .deviation = (signal * variance_.max(1e-6F)).sqrt()};
}

}  // namespace textune::tuner
