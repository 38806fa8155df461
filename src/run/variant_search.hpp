#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/variant.hpp"
#include "run/past_timings.hpp"
#include "run/tune_log.hpp"
#include "tuner/search.hpp"

namespace textune {

/// The tuner's search over variants that differ in one input's method. The tuner sees only points
/// in families, so each variant becomes a point and each storage a family. The search favours the
/// family of global loads.
class VariantSearch {
 public:
  /// `variants` must list each method's default variant before its others. The search starts from
  /// its openers, then the variants nearest to earlier winners, and then those defaults.
  VariantSearch(std::vector<Variant> variants, std::size_t input, const Lessons& lessons,
                tuner::SearchOptions options);
  VariantSearch(const VariantSearch&) = delete;
  VariantSearch& operator=(const VariantSearch&) = delete;

  [[nodiscard]] const std::vector<Variant>& variants() const { return variants_; }
  /// The first variant of each storage, starting with global.
  [[nodiscard]] std::vector<Variant> openers() const;

  void learn(const TuneLog& log);
  /// Names up to `count` variants that it has neither named nor learnt of.
  std::vector<Variant> suggest(std::size_t count);
  [[nodiscard]] bool has_converged() const { return search_->has_converged(); }
  [[nodiscard]] bool is_exhausted() const { return search_->is_exhausted(); }

 private:
  std::vector<Variant> variants_;
  tuner::Space space_;
  std::unique_ptr<tuner::Search> search_;
  std::size_t learnt_ = 0;  ///< How many of the log's evaluations the search has seen.
};

}  // namespace textune
