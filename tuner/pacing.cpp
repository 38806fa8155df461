#include "tuner/pacing.hpp"

#include <algorithm>

namespace textune::tuner {

void Pacing::add(std::optional<double> cost, bool may_lead) {
  points_.push_back({.cost = cost, .may_lead = may_lead && cost > 0});
}

void Pacing::withdraw(std::size_t point) {
  points_[point].may_lead = false;
  if (anchor_ == point) anchor_.reset();
}

std::vector<std::size_t> Pacing::start_batch() {
  constexpr std::size_t most_pacers = 3;
  std::vector<std::size_t> ranking;
  for (std::size_t point = 0; point < points_.size(); ++point) {
    if (points_[point].may_lead) ranking.push_back(point);
  }
  std::ranges::stable_sort(ranking, {}, [&](std::size_t point) { return cost(point); });
  batch_start_ = points_.size();
  pacers_.clear();
  if (ranking.empty()) return pacers_;

  // A slow anchor is stopped after too few samples, so it yields to a lead that luck can't explain.
  const Timed& leader = points_[ranking.front()];
  const double clear_lead = leader.retimings >= 2 ? 1.25 : 2;
  if (!anchor_ || cost(*anchor_) > clear_lead * leader.cost.value_or(0)) anchor_ = ranking.front();
  pacers_.push_back(*anchor_);
  for (std::size_t i = 0; ranking[i] != *anchor_ && pacers_.size() < most_pacers; ++i)
    pacers_.push_back(ranking[i]);
  return pacers_;
}

void Pacing::end_batch(std::span<const std::optional<double>> pacers_costs) {
  if (pacers_.empty() || pacers_costs[0].value_or(0) <= 0) return;
  const double drift = pacers_costs[0].value_or(0) / cost(pacers_[0]).value_or(1);
  for (std::size_t point = batch_start_; point < points_.size(); ++point) {
    if (std::optional<double>& added = points_[point].cost) *added /= drift;
  }
  // A contender was picked for its first cost, so only the later ones go into its mean.
  for (std::size_t i = 1; i < pacers_.size(); ++i) {
    if (pacers_costs[i].value_or(0) <= 0) continue;
    Timed& contender = points_[pacers_[i]];
    const double mean = contender.cost.value_or(0);
    contender.cost = mean + (pacers_costs[i].value_or(0) / drift - mean) / ++contender.retimings;
  }
}

}  // namespace textune::tuner
