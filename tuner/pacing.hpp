#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace textune::tuner {

/// Puts costs that are timed batch by batch on one scale, although the device's speed drifts.
///
/// A few earlier points, the pacers, are timed again with each batch. The first is the anchor,
/// which shows the drift. It can't simply be the leader: a new leader has usually been lucky, and
/// its luck would make each batch seem cheaper than the last.
class Pacing {
 public:
  /// Adds a point, whose cost is unset if it was not timed. Points are numbered from 0.
  void add(std::optional<double> cost, bool may_lead);
  /// The point has failed since it was added, and paces no more.
  void withdraw(std::size_t point);

  /// Starts a batch, and returns its pacers: the anchor, and up to two points that seem cheaper.
  std::vector<std::size_t> start_batch();
  /// Takes the pacers' new costs, and corrects the points that were added since `start_batch`.
  void end_batch(std::span<const std::optional<double>> pacers_costs);

  [[nodiscard]] std::optional<double> cost(std::size_t point) const { return points_[point].cost; }

 private:
  struct Timed {
    std::optional<double> cost;
    bool may_lead = false;
    int retimings = 0;
  };

  std::vector<Timed> points_;
  std::optional<std::size_t> anchor_;
  std::vector<std::size_t> pacers_;
  std::size_t batch_start_ = 0;
};

}  // namespace textune::tuner
