#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/variant.hpp"
#include "run/tune_log.hpp"
#include "tuner/search.hpp"

namespace textune {

/// The tuner's search over variants that differ in one input's method. The tuner sees only points
/// in families, so each variant becomes a point and each storage a family. The search favours the
/// family of global loads.
class VariantSearch {
 public:
  /// `variants` must list each method's default variant before its others. The search starts from
  /// the variants nearest to `hints`, and then from those defaults.
  VariantSearch(std::vector<Variant> variants, std::size_t input, std::span<const Variant> hints,
                tuner::SearchOptions options);
  VariantSearch(const VariantSearch&) = delete;
  VariantSearch& operator=(const VariantSearch&) = delete;

  [[nodiscard]] const std::vector<Variant>& variants() const { return variants_; }
  /// The first variant of each storage, starting with global. `suggest` expects them to be tried.
  [[nodiscard]] std::vector<Variant> openers() const;

  /// Learns what is new in the log, and names up to `count` variants that are not in it.
  std::vector<Variant> suggest(const TuneLog& log, std::size_t count);

 private:
  std::vector<Variant> variants_;
  tuner::Space space_;
  std::unique_ptr<tuner::Search> search_;
  std::size_t learnt_ = 0;  ///< How many of the log's evaluations the search has seen.
};

}  // namespace textune
