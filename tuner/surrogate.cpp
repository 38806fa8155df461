#include "tuner/surrogate.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include "tuner/posterior.hpp"

namespace textune::tuner {
namespace {

// These two bound the cost of a suggestion, however large the space and long the search.
constexpr std::size_t most_candidates = 5000;
constexpr std::size_t most_fitted_points = 256;
/// The fit is renewed when the history has grown by a fifth.
constexpr std::size_t refit_divisor = 5;
/// A fit to a few points is too sure of itself.
constexpr float deviation_factor = 1.6F;

/// The logarithm keeps hopeless candidates in order, where their improvements would all round to 0.
Eigen::ArrayXf log_expected_improvement(const Prediction& prediction, float to_beat) {
  const Eigen::ArrayXf deviation = deviation_factor * prediction.deviation;
  const Eigen::ArrayXf z = (prediction.mean - to_beat) / deviation;
  // pdf(a) - a * cdf(-a) is pdf(a) * tail, to within 3%; and h(z) = max(z, 0) + h(-|z|).
  const Eigen::ArrayXf a = z.abs();
  const Eigen::ArrayXf tail = 0.39894F / (1 + 1.2533F * a / (1 + 0.35F * a) + a.square());
  const Eigen::ArrayXf lead = z.max(0.0F).min(10.0F);
  return (deviation * (z.max(0.0F) + tail * (-0.5F * lead.square()).exp())).log() -
         0.5F * z.min(0.0F).square();
}

int changes_between(const Point& a, const Point& b) {
  return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0, std::plus(),
                            std::not_equal_to());
}

}  // namespace

struct Surrogate::State {
  const Space& space;
  const Belief& belief;
  const History& history;
  std::mt19937_64& random;
  const Features& features = belief.features;
  Covariance covariance = belief.covariance;

  std::size_t entries_seen = 0;
  std::vector<bool> tried = std::vector<bool>(space.points.size());
  std::size_t refit_at = 0;    ///< The covariance is fitted again at this many observations.
  std::size_t rebuild_at = 0;  ///< The posterior is rebuilt at this many entries.
  std::size_t leader = 0;      ///< The best entry when the candidates were picked.

  std::vector<std::size_t> candidates;
  Eigen::ArrayXf promise;  ///< This is each candidate's log expected improvement, when last asked.
  std::vector<std::size_t> fitted;  ///< The entries that the posterior holds.
  std::optional<Posterior> posterior;

  [[nodiscard]] const Point& point_at(std::size_t place) const {
    return space.points[history.entries()[place].point];
  }

  [[nodiscard]] Eigen::ArrayXXf rows_of(const std::vector<std::size_t>& points) const {
    return features.values(points, Eigen::indexing::all);
  }

  void refit(const std::vector<std::optional<double>>& scores) {
    std::vector<std::size_t> points;
    std::vector<double> known;
    for (const std::size_t place : history.most_telling(most_fitted_points)) {
      if (!scores[place]) continue;
      points.push_back(history.entries()[place].point);
      known.push_back(*scores[place]);
    }
    const auto count = static_cast<Eigen::Index>(known.size());
    covariance = fit_covariance(rows_of(points), Eigen::VectorXd::Map(known.data(), count),
                                belief.covariance, covariance);
    refit_at = history.ranking().size() + history.ranking().size() / refit_divisor;
  }

  /// The untried points within two changes of the best, or one of any family's best.
  [[nodiscard]] std::vector<std::size_t> neighbours() const {
    std::set<int> families;
    std::vector<std::size_t> near;
    for (const std::size_t place : history.ranking()) {
      const Point& best = point_at(place);
      if (!families.insert(best.family).second) continue;
      const int reach = families.size() == 1 ? 2 : 1;
      for (std::size_t i = 0; i < space.points.size(); ++i) {
        if (!tried[i] && changes_between(space.points[i], best) <= reach) near.push_back(i);
      }
    }
    return near;
  }

  /// The neighbours, the most promising of the last candidates, and a fresh sample of the rest.
  void pick_candidates() {
    std::vector<std::size_t> picked;
    std::vector<bool> closed = tried;
    const auto pick = [&](std::size_t point) {
      if (!closed[point]) picked.push_back(point);
      closed[point] = true;
    };
    std::ranges::for_each(neighbours(), pick);

    std::vector<Eigen::Index> order(candidates.size());
    std::iota(order.begin(), order.end(), 0);
    const std::size_t kept = std::min(order.size(), most_candidates / 5);
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(kept),
                             std::greater(), [&](Eigen::Index i) { return promise[i]; });
    for (std::size_t i = 0; i < kept; ++i) pick(candidates[order[i]]);

    std::vector<std::size_t> rest;
    for (std::size_t i = 0; i < closed.size(); ++i) {
      if (!closed[i]) rest.push_back(i);
    }
    std::sample(rest.begin(), rest.end(), std::back_inserter(picked),
                most_candidates - std::min(picked.size(), most_candidates / 2), random);
    candidates = std::move(picked);
  }

  void rebuild() {
    pick_candidates();
    leader = history.ranking().front();
    fitted = history.most_telling(most_fitted_points);
    const std::size_t room = 16 + fitted.size() / 2;
    rebuild_at = entries_seen + room;
    posterior.emplace(covariance, rows_of(candidates), fitted.size() + room);
  }

  void catch_up(const std::vector<std::optional<double>>& scores) {
    for (; entries_seen < history.entries().size(); ++entries_seen) {
      tried[history.entries()[entries_seen].point] = true;
      fitted.push_back(entries_seen);
    }
    const bool is_fit_stale = history.ranking().size() >= refit_at;
    if (is_fit_stale) refit(scores);
    if (is_fit_stale || entries_seen >= rebuild_at || leader != history.ranking().front()) {
      rebuild();
    }
    for (auto i = static_cast<std::size_t>(posterior->size()); i < fitted.size(); ++i) {
      const auto point = static_cast<Eigen::Index>(history.entries()[fitted[i]].point);
      posterior->add(features.values.row(point));
    }
  }

  /// Takes from each score what was expected of it, and then the mean of what is left, which it
  /// returns.
  float subtract_expected(std::vector<std::optional<double>>& scores) const {
    double sum = 0;
    for (const std::size_t place : history.ranking()) {
      const auto point = static_cast<Eigen::Index>(history.entries()[place].point);
      sum += *scores[place] -= belief.expected_scores[point];
    }
    const double mean = sum / static_cast<double>(history.ranking().size());
    for (const std::size_t place : history.ranking()) *scores[place] -= mean;
    return static_cast<float>(mean);
  }

  [[nodiscard]] std::size_t best_place(std::optional<int> family) const {
    const auto best = std::ranges::find_if(history.ranking(), [&](std::size_t place) {
      return !family || point_at(place).family == *family;
    });
    return best != history.ranking().end() ? *best : history.ranking().front();
  }
};

Surrogate::Surrogate(const Space& space, const Belief& belief, const History& history,
                     std::mt19937_64& random)
    : state_(new State{.space = space, .belief = belief, .history = history, .random = random}) {}

Surrogate::~Surrogate() = default;

std::optional<std::size_t> Surrogate::most_promising(std::optional<int> family) {
  State& state = *state_;
  std::vector<std::optional<double>> scores = state.history.scores();
  const auto to_beat = static_cast<float>(*scores[state.best_place(family)]);
  const float mean = state.subtract_expected(scores);
  state.catch_up(scores);

  std::vector<std::optional<double>> fitted_scores;
  for (const std::size_t place : state.fitted) fitted_scores.push_back(scores[place]);
  Prediction prediction = state.posterior->predict(fitted_scores);
  prediction.mean += state.belief.expected_scores(state.candidates) + mean;
  state.promise = log_expected_improvement(prediction, to_beat);

  std::optional<std::size_t> best;
  float best_promise = -std::numeric_limits<float>::infinity();
  for (Eigen::Index i = 0; i < state.promise.size(); ++i) {
    const std::size_t point = state.candidates[i];
    if (state.promise[i] <= best_promise || state.tried[point]) continue;
    if (family && state.space.points[point].family != *family) continue;
    best = point;
    best_promise = state.promise[i];
  }
  return best;
}

}  // namespace textune::tuner
