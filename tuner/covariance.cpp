#include "tuner/covariance.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace textune::tuner {
namespace {

constexpr float prior_noise = 0.03F;
constexpr float least_noise = 5e-4F;  ///< Keeps the factorisations sound in single precision.
constexpr int fit_steps = 10;
/// The inverse variance of the log-normal prior on each weight.
constexpr double prior_precision = 3.5;

Eigen::ArrayXf matern_plus_constant(const Eigen::ArrayXf& squared_distances) {
  const Eigen::ArrayXf r = (3 * squared_distances).sqrt();
  return (1 + r) * (-r).exp() + 1;
}

/// The parameters that are fitted: the logarithms of the weights, and then that of the noise.
Eigen::ArrayXd to_logs(const Covariance& covariance) {
  Eigen::ArrayXd logs(covariance.weights.size() + 1);
  logs << covariance.weights.cast<double>().log(), std::log(covariance.noise);
  return logs;
}

Covariance from_logs(const Eigen::ArrayXd& logs) {
  const Eigen::ArrayXf values = logs.exp().cast<float>();
  const Eigen::Index features = logs.size() - 1;
  return {.weights = values.head(features), .noise = std::max(values[features], least_noise)};
}

/// A row for each ordered pair of points, a column for each feature.
Eigen::MatrixXf squared_differences(const Eigen::ArrayXXf& points) {
  const Eigen::Index n = points.rows();
  Eigen::MatrixXf differences(n * n, points.cols());
  for (Eigen::Index feature = 0; feature < points.cols(); ++feature) {
    for (Eigen::Index i = 0; i < n; ++i) {
      differences.col(feature).segment(i * n, n) =
          (points.col(feature) - points(i, feature)).square().min(1.0F);
    }
  }
  return differences;
}

/// The gradient of the log marginal likelihood with respect to the parameters of `to_logs`, with
/// the signal's variance at its best value.
Eigen::ArrayXd likelihood_gradient(const Eigen::MatrixXf& differences,
                                   const Eigen::MatrixXd& trend_gram, const Eigen::VectorXd& scores,
                                   const Covariance& covariance) {
  const Eigen::Index n = scores.size();
  const Eigen::ArrayXf distances = differences * covariance.weights.matrix();
  Eigen::MatrixXd gram = matern_plus_constant(distances).cast<double>().reshaped(n, n);
  gram += trend_gram;
  gram.diagonal().array() += covariance.noise;
  const Eigen::MatrixXd inverse = gram.llt().solve(Eigen::MatrixXd::Identity(n, n));
  const Eigen::VectorXd alpha = inverse * scores;
  const double signal = std::max(alpha.dot(scores) / static_cast<double>(n), 1e-9);

  const Eigen::MatrixXd by_gram = 0.5 * (alpha * alpha.transpose() / signal - inverse);
  const Eigen::VectorXf by_distance =
      by_gram.reshaped().array().cast<float>() * -1.5F * (-(3 * distances).sqrt()).exp();
  const Eigen::ArrayXf by_weight = differences.transpose() * by_distance;
  Eigen::ArrayXd gradient(by_weight.size() + 1);
  gradient << (by_weight * covariance.weights).cast<double>(), by_gram.trace() * covariance.noise;
  return gradient;
}

}  // namespace

Eigen::VectorXf Covariance::between(const Eigen::Ref<const Eigen::ArrayXXf>& points,
                                    const Eigen::ArrayXf& point) const {
  Eigen::ArrayXf distances = Eigen::ArrayXf::Zero(points.rows());
  for (Eigen::Index i = 0; i < weights.size(); ++i) {
    distances += weights[i] * (points.col(i) - point[i]).square().min(1.0F);
  }
  const Eigen::Index count = trends.size();
  return matern_plus_constant(distances).matrix() +
         points.rightCols(count).matrix() * (trends * point.tail(count)).matrix();
}

Eigen::ArrayXf Covariance::variances(const Eigen::Ref<const Eigen::ArrayXXf>& points) const {
  return 2 + (points.rightCols(trends.size()).square().matrix() * trends.matrix()).array();
}

Covariance prior_covariance(const Eigen::ArrayXd& prior_weights) {
  return {.weights = prior_weights.cast<float>(), .noise = prior_noise};
}

Covariance fit_covariance(const Eigen::ArrayXXf& points, const Eigen::VectorXd& scores,
                          const Covariance& prior, const Covariance& start) {
  const Eigen::MatrixXf differences = squared_differences(points);
  const Eigen::MatrixXf trending = points.rightCols(prior.trends.size());
  const Eigen::MatrixXd trend_gram =
      (trending * prior.trends.matrix().asDiagonal() * trending.transpose()).cast<double>();
  const Eigen::ArrayXd prior_logs = to_logs(prior);
  Eigen::ArrayXd logs = to_logs(start);
  // Resilient propagation: it needs no line search, and each fit carries on from the last.
  Eigen::ArrayXd steps = Eigen::ArrayXd::Constant(logs.size(), 0.3);
  Eigen::ArrayXd previous = Eigen::ArrayXd::Zero(logs.size());
  for (int step = 0; step < fit_steps; ++step) {
    const Eigen::ArrayXd gradient =
        likelihood_gradient(differences, trend_gram, scores, from_logs(logs)) -
        prior_precision * (logs - prior_logs);
    steps *=
        (gradient * previous).unaryExpr([](double agreement) { return agreement < 0 ? 0.5 : 1.2; });
    logs += steps * gradient.sign();
    previous = gradient;
  }
  Covariance fitted = from_logs(logs);
  fitted.trends = prior.trends;
  return fitted;
}

}  // namespace textune::tuner
