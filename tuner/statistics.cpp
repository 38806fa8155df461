#include "tuner/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace textune::tuner {
namespace {

std::vector<double> sorted_copy(std::span<const double> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted);
  return sorted;
}

/// The most samples that can be cut from each end: the largest k with P(Binomial(n, 1/2) <= k)
/// no more than `tail`. The terms are kept as logarithms, since 2^-n underflows.
std::size_t samples_to_trim(std::size_t count, double tail) {
  const auto n = static_cast<double>(count);
  double log_term = -n * std::log(2.0);
  double cumulative = std::exp(log_term);
  std::size_t k = 0;
  for (; 2 * (k + 1) < count; ++k) {
    log_term += std::log((n - static_cast<double>(k)) / static_cast<double>(k + 1));
    cumulative += std::exp(log_term);
    if (cumulative > tail) break;
  }
  return k;
}

}  // namespace

double quantile(std::span<const double> samples, double share) {
  if (samples.empty()) return 0;
  const std::vector<double> sorted = sorted_copy(samples);
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

double median(std::span<const double> samples) { return quantile(samples, 0.5); }

Interval median_interval(std::span<const double> samples, double confidence) {
  if (samples.empty()) return {};
  const std::vector<double> sorted = sorted_copy(samples);
  const std::size_t trimmed = samples_to_trim(sorted.size(), (1 - confidence) / 2);
  return {sorted[trimmed], sorted[sorted.size() - 1 - trimmed]};
}

Interval widened_to_step(double step, const Interval& interval) {
  const double missing = std::max(step - (interval[1] - interval[0]), 0.0);
  return {std::max(interval[0] - missing / 2, 0.0), interval[1] + missing / 2};
}

bool within_one_step(double step, double a, double b) {
  // Timers give their readings as floats, so a whole step may come out a little larger.
  return std::abs(a - b) <= 1.01 * step;
}

bool PrecisionRule::stops(std::span<const double> samples, double elapsed_s, double step) const {
  const auto count = static_cast<int>(samples.size());
  if (count >= max_samples) return true;
  if (elapsed_s >= cap_s && count >= std::min(min_samples, 3)) return true;
  if (count < min_samples) return false;
  const auto [low, high] = widened_to_step(step, median_interval(samples));
  return high - low <= 2 * half_width * median(samples);
}

bool RaceRule::stops(std::span<const double> samples, double leader, double step) const {
  if (samples.empty()) return false;
  // Noise only adds time, so the interval's lower end is the contender at its best. A few samples
  // may all have been disturbed, and need a wider berth: 2x for one, 1.25x for two.
  const auto count = static_cast<double>(samples.size());
  return median_interval(samples)[0] - step > leader * (1 + std::max(margin, 1 / (count * count)));
}

}  // namespace textune::tuner
