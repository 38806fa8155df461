#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/variant.hpp"
#include "run/tune_log.hpp"
#include "tuner/search.hpp"

namespace textune {

/// The tuner's search over variants that differ in one input's method. It is where variants become
/// plain points: a family is a storage, and the global family is the favoured one.
class VariantSearch {
 public:
  /// `variants` has the natural choice of each method first. The search starts from the variants
  /// nearest to `hints`, and then from each method's natural choice.
  VariantSearch(std::vector<Variant> variants, std::size_t input, std::span<const Variant> hints,
                tuner::SearchOptions options);
  VariantSearch(const VariantSearch&) = delete;
  VariantSearch& operator=(const VariantSearch&) = delete;

  [[nodiscard]] const std::vector<Variant>& variants() const { return variants_; }
  /// The natural choice for each storage, global first. `suggest` expects them to be tried.
  [[nodiscard]] std::vector<Variant> openers() const;

  /// Learns what is new in the log, and names up to `count` variants that are not in it.
  std::vector<Variant> suggest(const TuneLog& log, std::size_t count);

 private:
  std::vector<Variant> variants_;
  tuner::Space space_;
  std::unique_ptr<tuner::Search> search_;
  std::size_t learnt_ = 0;  ///< Of the log's evaluations.
};

}  // namespace textune
