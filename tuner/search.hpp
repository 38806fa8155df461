#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tuner/space.hpp"

namespace textune::tuner {

enum class Strategy { model, exhaustive, random };
constexpr auto names_of(Strategy) {
  return std::to_array<std::string_view>({"model", "exhaustive", "random"});
}

/// The costs of a similar space, as measured on another device or for another problem.
struct Prior {
  /// Which of the searched space's parameters it has. It may have had others, so points may repeat.
  std::vector<std::size_t> parameters;
  std::vector<std::vector<std::optional<double>>> points;  ///< Each has a value for each of those.
  std::vector<std::optional<double>> costs;  ///< A cost is unset where its point failed.
};

struct SearchOptions {
  Strategy strategy = Strategy::model;
  std::uint64_t seed = 1;
  /// These points are suggested first, in this order, whatever the strategy.
  std::vector<std::size_t> starts;
  /// The `model` strategy gives this family at least a third of its tries, even if it is losing.
  std::optional<int> favoured_family;
  /// The `model` strategy starts from these, and trusts each as far as its own costs bear it out.
  std::vector<Prior> priors;
};

/// Looks for the cheapest point of a space. The caller evaluates what it suggests, and decides
/// when to stop. The same options and observations give the same suggestions.
class Search {
 public:
  virtual ~Search() = default;

  /// Returns up to `count` points that were never suggested or observed before, and fewer once the
  /// space runs out. It may be called again before earlier suggestions are observed.
  std::vector<std::size_t> suggest(std::size_t count);

  /// Reports a point's cost, which is positive, or unset if the point failed. The point need not
  /// have been suggested, but may be observed only once.
  void observe(std::size_t point, std::optional<double> cost);

  /// Whether more search is unlikely to gain 1%. Only the `model` strategy ever says so.
  [[nodiscard]] virtual bool has_converged() const { return false; }
  [[nodiscard]] bool is_exhausted() const { return untaken_ == 0; }

 protected:
  Search(const Space& space, const SearchOptions& options);

  [[nodiscard]] bool is_taken(std::size_t point) const { return taken_[point]; }

 private:
  /// Picks a point that is not yet taken. It is called only while there is one.
  virtual std::size_t choose() = 0;
  /// Called once for each point, when it is first suggested or observed.
  virtual void note_taken(std::size_t /*point*/) {}
  virtual void learn(std::size_t /*point*/, std::optional<double> /*cost*/) {}

  void take(std::size_t point);

  std::vector<bool> taken_;
  std::size_t untaken_;
  std::vector<std::size_t> starts_;  ///< These are in reverse order, so that the next one is last.
};

/// `space` must outlive the search.
std::unique_ptr<Search> make_search(const Space& space, const SearchOptions& options);

}  // namespace textune::tuner
