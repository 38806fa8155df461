#include "run/variant_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "setup/trace_range.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

constexpr int global_family = -1;

std::optional<double> value_of(const VariantParameter& parameter) {
  return parameter.active ? std::optional(parameter.value) : std::nullopt;
}

tuner::Space space_of(std::span<const Variant> variants, std::size_t input) {
  tuner::Space space;
  for (const Variant& variant : variants) {
    tuner::Point point{.family = static_cast<int>(variant.methods[input].storage)};
    if (is_global(variant)) point.family = global_family;
    for (const VariantParameter& parameter : parameters_of(variant)) {
      point.values.push_back(value_of(parameter));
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
    wanted.push_back(same != hinted.end() ? value_of(*same) : std::nullopt);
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

/// The timings come from another problem too, so their parameters are matched by name.
tuner::Prior prior_of(std::span<const Lessons::Timed> timings, const Variant& any_variant) {
  tuner::Prior prior;
  if (timings.empty()) return prior;
  const std::vector<VariantParameter> searched = parameters_of(any_variant);
  const std::vector<VariantParameter> theirs = parameters_of(timings.front().variant);
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < searched.size(); ++i) {
    const auto same = std::ranges::find(theirs, searched[i].name, &VariantParameter::name);
    if (same == theirs.end()) continue;
    prior.parameters.push_back(i);
    places.push_back(same - theirs.begin());
  }
  for (const Lessons::Timed& timed : timings) {
    const std::vector<VariantParameter> own = parameters_of(timed.variant);
    if (own.size() != theirs.size()) continue;  // The spec may have listed other parameters then.
    std::vector<std::optional<double>>& point = prior.points.emplace_back();
    for (const std::size_t place : places) point.push_back(value_of(own[place]));
    prior.costs.push_back(timed.cost_ms);
  }
  return prior;
}

std::vector<std::size_t> first_of_each_family(const tuner::Space& space) {
  std::map<int, std::size_t> firsts;
  for (std::size_t i = 0; i < space.points.size(); ++i)
    firsts.try_emplace(space.points[i].family, i);
  std::vector<std::size_t> points;
  points.reserve(firsts.size());
  for (const auto& [family, first] : firsts) points.push_back(first);
  return points;
}

}  // namespace

VariantSearch::VariantSearch(std::vector<Variant> variants, std::size_t input,
                             const Lessons& lessons, tuner::SearchOptions options)
    : variants_(std::move(variants)), space_(space_of(variants_, input)) {
  options.starts = first_of_each_family(space_);
  if (!variants_.empty()) {
    for (const Variant& winner : lessons.winners)
      options.starts.push_back(nearest_to(winner, variants_.front(), space_));
    for (const auto& timings : lessons.timings)
      options.priors.push_back(prior_of(timings, variants_.front()));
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
  std::vector<Variant> openers;
  for (const std::size_t first : first_of_each_family(space_)) openers.push_back(variants_[first]);
  return openers;
}

void VariantSearch::learn(const TuneLog& log) {
  for (; learnt_ < log.evaluations().size(); ++learnt_) {
    const Evaluation& evaluation = log.evaluations()[learnt_];
    const auto point = std::ranges::find(variants_, evaluation.variant);
    if (point != variants_.end()) search_->observe(point - variants_.begin(), evaluation.cost_ms());
  }
}

std::vector<Variant> VariantSearch::suggest(std::size_t count) {
  const TraceRange range("search");
  std::vector<Variant> batch;
  for (const std::size_t point : search_->suggest(count)) batch.push_back(variants_[point]);
  return batch;
}

}  // namespace textune
