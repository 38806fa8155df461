#include "tuner/prior_scores.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "tuner/history.hpp"
#include "tuner/posterior.hpp"

namespace textune::tuner {
namespace {

using Values = std::vector<std::optional<double>>;

/// The nearest size that the space has. A label has no nearest, and stays as it is.
std::optional<double> nearest_level(std::optional<double> value, Scale scale,
                                    const std::vector<double>& levels) {
  if (!value || scale != Scale::ordered || levels.empty()) return value;
  return *std::ranges::min_element(levels, {}, [&](double level) {
    return level == *value ? 0 : std::abs(level - *value) / (std::abs(level) + std::abs(*value));
  });
}

/// The prior's least cost for each combination of the values that it shares with the space. A point
/// with sizes that the space lacks counts for the nearest, unless that has a cost of its own.
std::map<Values, double> costs_by_values(const Space& space, const Prior& prior) {
  std::vector<std::vector<double>> levels;
  for (const std::size_t parameter : prior.parameters)
    levels.push_back(levels_of(space, parameter));
  std::map<Values, double> exact;
  std::map<Values, double> moved;
  for (std::size_t row = 0; row < prior.points.size(); ++row) {
    Values values = prior.points[row];
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = nearest_level(values[i], space.scales[prior.parameters[i]], levels[i]);
    auto& costs = values == prior.points[row] ? exact : moved;
    double& least = costs.try_emplace(values, History::failed).first->second;
    least = std::min(least, prior.costs[row].value_or(History::failed));
  }
  exact.merge(moved);
  return exact;
}

constexpr std::size_t most_fitted = 128;

/// At most `most_fitted` of the points: the first `kept`, and a sample of the others.
std::vector<std::size_t> thinned(std::vector<std::size_t> points, std::ptrdiff_t kept) {
  if (points.size() <= most_fitted) return points;
  std::shuffle(points.begin() + kept, points.end(), std::mt19937_64(points.size()));
  points.resize(most_fitted);
  return points;
}

Eigen::VectorXd centred_scores(const Eigen::ArrayXf& scores,
                               const std::vector<std::size_t>& points) {
  return (scores(points) - scores(points).mean()).cast<double>();
}

/// `known` is in order of cost. Where it is long, its worse half would only show what makes a bad
/// point worse.
Covariance covariance_among(std::vector<std::size_t> known, const Eigen::ArrayXf& scores,
                            const Features& features) {
  known.resize(std::max(known.size() / 2, std::min(known.size(), most_fitted)));
  known = thinned(known, 0);
  const Eigen::ArrayXXf fitted = features.values(known, Eigen::indexing::all);
  const Covariance usual = prior_covariance(features.prior_weights);
  const Eigen::VectorXd centred = centred_scores(scores, known);
  return fit_covariance(fitted, centred, usual, fit_covariance(fitted, centred, usual, usual));
}

/// Predicts the scores of the points outside `known`, which is in order of cost.
void fill_in(Eigen::ArrayXf& scores, std::vector<std::size_t> known, const Features& features,
             const Covariance& covariance) {
  constexpr std::size_t points_at_a_time = 8192;
  std::vector<bool> is_known(scores.size());
  for (const std::size_t point : known) is_known[point] = true;
  std::vector<std::size_t> unknown;
  for (std::size_t point = 0; point < is_known.size(); ++point) {
    if (!is_known[point]) unknown.push_back(point);
  }
  known = thinned(known, most_fitted / 4);
  const Eigen::ArrayXXf fitted = features.values(known, Eigen::indexing::all);
  const float mean = scores(known).mean();
  const Eigen::VectorXd centred = centred_scores(scores, known);
  const std::vector<std::optional<double>> observed(centred.begin(), centred.end());
  const float best = scores(known).maxCoeff();
  for (std::size_t first = 0; first < unknown.size(); first += points_at_a_time) {
    const auto part =
        std::span(unknown).subspan(first, std::min(points_at_a_time, unknown.size() - first));
    const std::vector<std::size_t> rows(part.begin(), part.end());
    Posterior posterior(covariance, features.values(rows, Eigen::indexing::all), fitted.rows());
    for (Eigen::Index i = 0; i < fitted.rows(); ++i) posterior.add(fitted.row(i));
    scores(rows) = (posterior.predict(observed).mean + mean).min(best);
  }
}

}  // namespace

std::optional<PriorScores> prior_scores(const Space& space, const Features& features,
                                        const Prior& prior) {
  constexpr double offset = 0.2;  // As in a history, it keeps the best from towering over the rest.
  const std::map<Values, double> by_values = costs_by_values(space, prior);
  std::vector<double> costs(space.points.size());
  std::vector<std::size_t> known;
  for (std::size_t point = 0; point < costs.size(); ++point) {
    Values values;
    for (const std::size_t i : prior.parameters) values.push_back(space.points[point].values[i]);
    const auto found = by_values.find(values);
    if (found == by_values.end()) continue;
    costs[point] = found->second;
    known.push_back(point);
  }
  std::ranges::stable_sort(known, {}, [&](std::size_t point) { return costs[point]; });
  if (known.empty() || costs[known.front()] == costs[known.back()]) return {};

  Eigen::ArrayXf scores(costs.size());
  for (std::size_t i = 0, rank = 0; i < known.size(); ++i) {
    if (costs[known[i]] != costs[known[rank]]) rank = i;
    const double share = (static_cast<double>(rank) + 0.5) / static_cast<double>(known.size());
    scores[static_cast<Eigen::Index>(known[i])] = static_cast<float>(-std::log(share + offset));
  }
  const Covariance covariance = covariance_among(known, scores, features);
  fill_in(scores, known, features, covariance);
  return PriorScores{(scores - scores.minCoeff()) / (scores.maxCoeff() - scores.minCoeff()),
                     covariance.weights.cast<double>()};
}

}  // namespace textune::tuner
