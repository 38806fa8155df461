#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "tuner/belief.hpp"
#include "tuner/history.hpp"
#include "tuner/space.hpp"

namespace textune::tuner {

/// A Gaussian process that is fitted to a search's history, and names the point most worth trying.
class Surrogate {
 public:
  /// The arguments must outlive the surrogate.
  Surrogate(const Space& space, const Belief& belief, const History& history,
            std::mt19937_64& random);
  ~Surrogate();

  /// The untried point with the highest expected improvement. With `family`, only that family's
  /// points count, and they need only beat its best. A large space is only sampled, so there may be
  /// no such point. The history must hold a success.
  std::optional<std::size_t> most_promising(std::optional<int> family);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune::tuner
