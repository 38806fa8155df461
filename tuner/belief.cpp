#include "tuner/belief.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "tuner/prior_scores.hpp"

namespace textune::tuner {
namespace {

/// A feature along which the scores are expected to rise in a line.
struct Trend {
  float slope;
  float variance;  ///< The slope's variance, as a share of the scores' own.
  double weight;   ///< How much the feature counts in the distance between two points.
};
constexpr Trend odd_size_trend{-0.35F, 0.15F, 1e-4};
constexpr Trend prior_trend{0.3F, 0.1F, 0.125};

void add_trend(Belief& belief, const Eigen::ArrayXf& column, const Trend& trend, float share) {
  Features& features = belief.features;
  const Eigen::Index last = features.values.cols();
  features.values.conservativeResize(Eigen::NoChange, last + 1);
  features.values.col(last) = column;
  features.prior_weights.conservativeResize(last + 1);
  features.prior_weights[last] = share * trend.weight;
  Eigen::ArrayXf trends(belief.covariance.trends.size() + 1);
  trends << belief.covariance.trends, share * trend.variance;
  belief.covariance = prior_covariance(features.prior_weights);
  belief.covariance.trends = trends;
  belief.expected_scores += share * trend.slope * column;
}

/// Marks the points that would show a new value of a parameter that has few, such as a switch.
Eigen::ArrayXf shows_new_choice(const Space& space, std::span<const std::size_t> chosen) {
  constexpr std::size_t few_values = 4;
  Eigen::ArrayXf shows = Eigen::ArrayXf::Zero(std::ssize(space.points));
  for (std::size_t parameter = 0; parameter < space.scales.size(); ++parameter) {
    if (levels_of(space, parameter).size() > few_values) continue;
    std::set<std::optional<double>> seen;
    for (const std::size_t point : chosen) seen.insert(space.points[point].values[parameter]);
    for (Eigen::Index point = 0; point < shows.size(); ++point) {
      if (!seen.contains(space.points[point].values[parameter])) shows[point] = 1;
    }
  }
  return shows;
}

/// The best point for each choice comes first, since another device may favour the other choice.
/// Then come good points that lie apart from those.
std::vector<std::size_t> opening_of(const Space& space, const Features& features,
                                    Eigen::ArrayXf scores) {
  constexpr std::size_t length = 8;
  constexpr float likeness_penalty = 0.3F;
  const Covariance covariance = prior_covariance(features.prior_weights);
  Eigen::ArrayXf likeness = Eigen::ArrayXf::Zero(scores.size());
  std::vector<std::size_t> opening;
  while (opening.size() < std::min(length, space.points.size())) {
    const Eigen::ArrayXf shows = shows_new_choice(space, opening);
    Eigen::Index best = 0;
    (scores + 2 * shows - likeness_penalty * (1 - shows) * likeness).maxCoeff(&best);
    opening.push_back(best);
    scores[best] = std::numeric_limits<float>::lowest();
    likeness =
        likeness.max(covariance.between(features.values, features.values.row(best)).array() - 1);
  }
  return opening;
}

}  // namespace

Belief belief_about(const Space& space, std::span<const Prior> priors) {
  const Eigen::Index points = std::ssize(space.points);
  Belief belief{.features = features_of(space), .expected_scores = Eigen::ArrayXf::Zero(points)};
  std::vector<PriorScores> told;
  for (const Prior& prior : priors) {
    if (auto scores = prior_scores(space, belief.features, prior))
      told.push_back(*std::move(scores));
  }
  const float share = 1 / static_cast<float>(std::max<std::size_t>(told.size(), 1));
  if (!told.empty()) {
    // What mattered there is likely to matter here, even where the best values differ.
    Eigen::ArrayXf scores = Eigen::ArrayXf::Zero(points);
    belief.features.prior_weights.setOnes();
    for (const PriorScores& prior : told) {
      scores += share * prior.scores;
      belief.features.prior_weights *= prior.weights.pow(share);
    }
    belief.opening = opening_of(space, belief.features, scores);
  }
  belief.covariance = prior_covariance(belief.features.prior_weights);
  const std::vector<int> odd_sizes = count_non_power_of_two_sizes(space);
  if (std::ranges::count(odd_sizes, 0) < points)
    add_trend(belief, Eigen::ArrayXi::Map(odd_sizes.data(), points).cast<float>(), odd_size_trend,
              1);
  for (const PriorScores& prior : told) add_trend(belief, prior.scores - 0.5F, prior_trend, share);
  return belief;
}

}  // namespace textune::tuner
