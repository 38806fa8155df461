#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "tuner/history.hpp"
#include "tuner/space.hpp"

namespace textune::tuner {

/// A Gaussian process that follows a history, and names the point most worth trying.
class Surrogate {
 public:
  /// The arguments must outlive it.
  Surrogate(const Space& space, const History& history, std::mt19937_64& random);
  ~Surrogate();

  /// The candidate with the highest expected improvement, over the family's own best where one is
  /// given. Nothing where the candidates, a part of a large space, hold no untried point of it.
  /// The history must hold a success.
  std::optional<std::size_t> most_promising(std::optional<int> family);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune::tuner
