#include "compare/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tuner/statistics.hpp"

// The fit is to the logarithms of the times, in which noise is the same at every level.
namespace textune {
namespace {

constexpr std::size_t shortest_level = 2;
constexpr std::size_t shortest_slope = 5;
constexpr double least_series_noise = 0.003;
/// A further stretch must cut the squared error by this, times the noise's variance and the
/// logarithm of the series' length. Schwarz's criterion has 2, but timing noise has long tails and
/// is estimated from few runs.
constexpr double stretch_penalty = 6;

struct Stretch {
  std::size_t first = 0;
  std::size_t end = 0;
  double mean = 0;
  double slope = 0;
  double squared_error = 0;

  [[nodiscard]] double at(std::size_t index) const {
    return mean + slope * (static_cast<double>(index) - static_cast<double>(first + end - 1) / 2);
  }
};

/// Least squares on any stretch in constant time, from running sums.
class StretchFitter {
 public:
  explicit StretchFitter(const std::vector<double>& values) : sums_(1) {
    for (const double y : values) {
      const auto x = static_cast<double>(sums_.size() - 1);
      sums_.push_back({sums_.back().y + y, sums_.back().xy + x * y, sums_.back().yy + y * y});
    }
  }

  [[nodiscard]] Stretch fit(std::size_t first, std::size_t end, bool sloping) const {
    const auto n = static_cast<double>(end - first);
    const double y = sums_[end].y - sums_[first].y;
    Stretch stretch{first, end, y / n, 0, sums_[end].yy - sums_[first].yy - y * y / n};
    if (!sloping) return stretch;
    const double xy =
        sums_[end].xy - sums_[first].xy - y * static_cast<double>(first + end - 1) / 2;
    stretch.slope = xy / (n * (n * n - 1) / 12);
    stretch.squared_error -= stretch.slope * xy;
    return stretch;
  }

 private:
  struct Sums {
    double y = 0;
    double xy = 0;
    double yy = 0;
  };
  std::vector<Sums> sums_;
};

/// Estimates the noise from differences between neighbours, which steps and drifts barely disturb.
double series_noise(const std::vector<double>& values) {
  std::vector<double> differences;
  for (std::size_t i = 1; i < values.size(); ++i) {
    differences.push_back(std::abs(values[i] - values[i - 1]));
  }
  constexpr double median_normal_difference = 0.954;
  return std::max(tuner::median(differences) / median_normal_difference, least_series_noise);
}

/// Puts a run that stands far from both its neighbours at the median of the three.
std::vector<double> without_strays(const std::vector<double>& values, double noise) {
  std::vector<double> cleaned = values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t first = std::clamp<std::size_t>(i, 1, values.size() - 2) - 1;
    const double usual = tuner::median(std::span(values).subspan(first, 3));
    if (std::abs(values[i] - usual) > 3 * noise) cleaned[i] = usual;
  }
  return cleaned;
}

/// The partition with the least error plus penalties, by dynamic programming.
std::vector<Stretch> best_stretches(const std::vector<double>& values, double penalty) {
  const StretchFitter fitter(values);
  std::vector<double> cost(values.size() + 1, std::numeric_limits<double>::infinity());
  std::vector<Stretch> last(values.size() + 1);
  cost[0] = 0;
  for (std::size_t end = shortest_level; end <= values.size(); ++end) {
    for (std::size_t first = 0; first + shortest_level <= end; ++first) {
      for (const bool sloping : {false, true}) {
        if (sloping && end - first < shortest_slope) continue;
        const Stretch stretch = fitter.fit(first, end, sloping);
        const double total = cost[first] + stretch.squared_error + penalty * (sloping ? 1.6 : 1);
        if (total >= cost[end]) continue;
        cost[end] = total;
        last[end] = stretch;
      }
    }
  }
  std::vector<Stretch> stretches;
  for (std::size_t end = values.size(); end > 0; end = last[end].first) {
    stretches.insert(stretches.begin(), last[end]);
  }
  return stretches;
}

/// A drift is lost in the noise at first, so its line is followed back to the level that it left.
std::size_t drift_start(const Stretch* before, const Stretch& drift) {
  if (before == nullptr) return 1;
  const double level = before->at(before->end - 1);
  const auto away = [&](std::size_t index) {
    return (drift.at(index) - level) / drift.slope > 0.5;
  };
  std::size_t index = drift.first;
  while (index > before->first + 1 && away(index - 1)) --index;
  while (index + 1 < drift.end && !away(index)) ++index;
  return index;
}

}  // namespace

std::vector<ChangePoint> find_change_points(std::span<const double> times_ms, double threshold) {
  if (times_ms.size() < 2 * shortest_level) return {};
  std::vector<double> values;
  for (const double ms : times_ms) values.push_back(std::log(ms / times_ms[0]));
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return {};
  const double noise = series_noise(values);
  values = without_strays(values, noise);
  const double limit = std::log1p(threshold);
  if (std::ranges::max(values) - std::ranges::min(values) <= limit) return {};

  std::vector<ChangePoint> changes;
  const Stretch* before = nullptr;
  const double penalty = stretch_penalty * noise * noise * std::log(values.size());
  const std::vector<Stretch> stretches = best_stretches(values, penalty);
  for (const Stretch& stretch : stretches) {
    const double level = before != nullptr ? before->at(before->end - 1) : stretch.at(0);
    const double jump = stretch.at(stretch.first) - level;
    const double slack = stretch.slope == 0 ? 0 : std::abs(stretch.slope) + 3 * noise;
    const bool steps = std::abs(jump) > limit + slack;
    if (steps) changes.push_back({stretch.first, ChangeKind::step, std::exp(jump)});
    const double rise = stretch.at(stretch.end - 1) - level - (steps ? jump : 0);
    if (stretch.slope != 0 && std::abs(rise) > limit) {
      const std::size_t start = steps ? stretch.first + 1 : drift_start(before, stretch);
      changes.push_back({start, ChangeKind::drift, std::exp(rise)});
    }
    before = &stretch;
  }
  return changes;
}

}  // namespace textune
