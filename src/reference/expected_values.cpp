#include "reference/expected_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/filter_ladder.hpp"
#include "reference/misplacements.hpp"
#include "reference/sampler.hpp"

namespace textune {

ExpectedValues::ExpectedValues(const ImageView& image, const Sampler& sampler,
                               std::vector<std::vector<Tap>> sums, std::optional<Format> written_as,
                               bool reads_texels)
    : image_(image),
      given_sampler_(sampler),
      sampler_(sampler),
      sums_(std::move(sums)),
      written_as_(written_as) {
  if (reads_texels) sampler_.filter.fill(Filter::point);
  for (const Filter filter : filters_in_use(*image.image, sampler_)) {
    filtered_axes_ += filter == Filter::point ? 0 : 1;
  }
}

const std::vector<TexelBound>& ExpectedValues::bounds(const HardwareUse& use) {
  std::vector<TexelBound>& known = bounds_[use];
  while (known.size() < sums_.size()) {
    known.push_back(bound_taps(image_, sampler_, use, sums_[known.size()]));
  }
  return known;
}

Allowance ExpectedValues::allowance(const TexelBound& bound, const Arithmetic& arithmetic,
                                    int channel) const {
  return allowance_for(bound[channel], arithmetic, is_srgb_channel(image_.image->format, channel),
                       filtered_axes_);
}

/// An integer output stores a NaN as 0, and an infinity as its end of the range.
bool ExpectedValues::is_stored_hole(const ChannelBound& bound, double value, int channel) const {
  if (!bound.beside_hole || !written_as_) return false;
  const ValueRange ends = as_stored({-HUGE_VAL, HUGE_VAL}, *written_as_, channel);
  return std::isfinite(ends.high) && (value == 0 || value == ends.low || value == ends.high);
}

std::int64_t ExpectedValues::unjudged(const Arithmetic& arithmetic, std::span<const Texel> values) {
  const std::vector<TexelBound>& all =
      bounds(hardware_use(arithmetic, *image_.image, given_sampler_));
  std::int64_t count = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (int c = 0; c < static_cast<int>(all[i].size()); ++c) {
      const double value = values[i][c];
      count += !all[i][c].judges(value) || is_stored_hole(all[i][c], value, c) ? 1 : 0;
    }
  }
  return count;
}

std::optional<int> ExpectedValues::wrong_channel(const TexelBound& bound,
                                                 const Arithmetic& arithmetic,
                                                 const Texel& value) const {
  for (int c = 0; c < static_cast<int>(bound.size()); ++c) {
    if (!bound[c].judges(value[c])) continue;
    const double allowed = allowance(bound, arithmetic, c).total;
    if (bound[c].distance(value[c]) <= allowed) continue;
    if (is_stored_hole(bound[c], value[c], c)) continue;
    const auto rounds_to_it = [&](const ValueRange& choice) {
      // Encoding as sRGB takes a float32 power.
      const double margin =
          allowed + (is_srgb_channel(*written_as_, c) ? std::abs(value[c]) * 0x1p-18 : 0);
      return as_stored({choice.low - margin, choice.high + margin}, *written_as_, c)
          .contains(value[c]);
    };
    const auto* choices = bound[c].choices.data();
    if (!written_as_ || std::none_of(choices, choices + bound[c].count, rounds_to_it)) return c;
  }
  return std::nullopt;
}

/// Describes a coordinate mistake that explains a sample of both the wrong values and all values.
std::string ExpectedValues::likely_cause(const Arithmetic& arithmetic,
                                         std::span<const Texel> values,
                                         std::span<const std::size_t> wrong) const {
  constexpr std::size_t witnesses = 24;
  if (wrong.size() < 3) return "";
  const HardwareUse use = hardware_use(arithmetic, *image_.image, given_sampler_);
  for (const Misplacement& guess : likely_misplacements(*image_.image)) {
    const auto explains = [&](std::size_t index) {
      std::vector<Tap> taps = sums_[index];
      for (Tap& tap : taps) misplace(guess, *image_.image, sampler_, tap);
      return !wrong_channel(bound_taps(image_, sampler_, use, taps), arithmetic, values[index]);
    };
    std::size_t n = 0;
    while (n < witnesses && explains(wrong[n * wrong.size() / witnesses]) &&
           explains(n * sums_.size() / witnesses)) {
      ++n;
    }
    if (n == witnesses) return "; " + guess.description;
  }
  return "";
}

std::optional<ExpectedValues::Mismatch> ExpectedValues::mismatch(const Arithmetic& arithmetic,
                                                                 std::span<const Texel> values) {
  const std::vector<TexelBound>& all =
      bounds(hardware_use(arithmetic, *image_.image, given_sampler_));
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (wrong_channel(all[i], arithmetic, values[i])) wrong.push_back(i);
  }
  if (wrong.empty()) return std::nullopt;
  const std::size_t first = wrong.front();
  const int channel = wrong_channel(all[first], arithmetic, values[first]).value_or(0);
  double ideal = 0;
  for (const Tap& tap : sums_[first]) {
    ideal += tap.weight * sample_ideal(image_, sampler_, tap.coordinate)[channel];
  }
  return Mismatch{
      first, fmt::format("channel {}: expected {:.9g} within {:.2g}, got {:.9g}; {} of {} checked "
                         "values are wrong{}",
                         channel, ideal, allowance(all[first], arithmetic, channel).total,
                         values[first][channel], wrong.size(), all.size(),
                         likely_cause(arithmetic, values, wrong))};
}

ExpectedValues::Errors ExpectedValues::errors(const Arithmetic& arithmetic,
                                              std::span<const Texel> values) {
  // The unit's choice of level and taps is an error to measure, not a pick to accept.
  const HardwareUse use = hardware_use(arithmetic, *image_.image, given_sampler_);
  const std::vector<TexelBound>& all =
      bounds({.filter = use.filter, .coordinate_step = use.coordinate_step, .leaks = use.leaks});
  Errors found{.of_each = std::vector<double>(all.size())};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (int c = 0; c < static_cast<int>(all[i].size()); ++c) {
      if (!all[i][c].judges(values[i][c])) continue;
      const double error = all[i][c].distance(values[i][c]);
      found.largest = std::max(found.largest, error);
      found.of_each[i] = std::max(found.of_each[i], error);
      found.beyond_rounding =
          std::fmax(found.beyond_rounding, error - allowance(all[i], arithmetic, c).rounding);
    }
  }
  return found;
}

}  // namespace textune
