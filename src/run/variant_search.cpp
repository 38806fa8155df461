#include "run/variant_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "space/variant_settings.hpp"

namespace textune {
namespace {

constexpr int global_family = -1;

tuner::Space space_of(std::span<const Variant> variants, std::size_t input) {
  tuner::Space space;
  for (const Variant& variant : variants) {
    tuner::Point point{.family = static_cast<int>(variant.methods[input].storage)};
    if (is_global(variant)) point.family = global_family;
    for (const VariantParameter& parameter : parameters_of(variant)) {
      point.values.push_back(parameter.active ? std::optional(parameter.value) : std::nullopt);
      if (!space.points.empty()) continue;
      space.scales.push_back(parameter.ordered ? tuner::Scale::ordered : tuner::Scale::categorical);
    }
    space.points.push_back(std::move(point));
  }
  return space;
}

/// A hint comes from another problem, so it may be illegal here, or have other parameters.
std::size_t nearest_to(const Variant& hint, const Variant& any_variant, const tuner::Space& space) {
  const std::vector<VariantParameter> hinted = parameters_of(hint);
  std::vector<std::optional<double>> wanted;
  for (const VariantParameter& parameter : parameters_of(any_variant)) {
    const auto same = std::ranges::find(hinted, parameter.name, &VariantParameter::name);
    wanted.push_back(same != hinted.end() && same->active ? std::optional(same->value)
                                                          : std::nullopt);
  }
  const auto distance = [&](const tuner::Point& point) {
    double sum = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (point.values[i] == wanted[i]) continue;
      const double a = point.values[i].value_or(0);
      const double b = wanted[i].value_or(0);
      const bool is_size = space.scales[i] == tuner::Scale::ordered && a > 0 && b > 0;
      sum += is_size ? std::abs(a - b) / (a + b) : 1;
    }
    return sum;
  };
  return std::ranges::min_element(space.points, {}, distance) - space.points.begin();
}

}  // namespace

VariantSearch::VariantSearch(std::vector<Variant> variants, std::size_t input,
                             std::span<const Variant> hints, tuner::SearchOptions options)
    : variants_(std::move(variants)), space_(space_of(variants_, input)) {
  for (const Variant& hint : hints) {
    if (!variants_.empty()) options.starts.push_back(nearest_to(hint, variants_.front(), space_));
  }
  std::set<std::pair<Storage, Fetch>> methods;
  for (std::size_t i = 0; i < variants_.size(); ++i) {
    const Method& method = variants_[i].methods[input];
    if (methods.emplace(method.storage, method.fetch).second) options.starts.push_back(i);
  }
  options.favoured_family = global_family;
  search_ = tuner::make_search(space_, options);
}

std::vector<Variant> VariantSearch::openers() const {
  std::map<int, std::size_t> firsts;
  for (std::size_t i = 0; i < variants_.size(); ++i) firsts.try_emplace(space_.points[i].family, i);
  std::vector<Variant> openers;
  for (const auto& [family, first] : firsts) openers.push_back(variants_[first]);
  return openers;
}

std::vector<Variant> VariantSearch::suggest(const TuneLog& log, std::size_t count) {
  for (; learnt_ < log.evaluations().size(); ++learnt_) {
    const Evaluation& evaluation = log.evaluations()[learnt_];
    const auto point = std::ranges::find(variants_, evaluation.variant);
    if (point != variants_.end()) search_->observe(point - variants_.begin(), evaluation.cost_ms());
  }
  std::vector<Variant> batch;
  for (const std::size_t point : search_->suggest(count)) batch.push_back(variants_[point]);
  return batch;
}

}  // namespace textune
