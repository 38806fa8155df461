#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/fetch_bound.hpp"

namespace textune {

/// A list of values, each a weighted sum of fetches, and what any arithmetic may make of them.
/// Bounds are worked out once for each way of using the hardware, and kept.
class ExpectedValues {
 public:
  /// `image` must outlive this. `written_as` is the format that the values are rounded to. With
  /// `reads_texels`, the taps name single texels, whatever the sampler's filter.
  ExpectedValues(const ImageView& image, const Sampler& sampler, std::vector<std::vector<Tap>> sums,
                 std::optional<Format> written_as, bool reads_texels = false);

  [[nodiscard]] const std::vector<std::vector<Tap>>& sums() const { return sums_; }

  struct Mismatch {
    std::size_t index = 0;  ///< Of the first wrong value.
    std::string what;  ///< What was expected, what came, how many are wrong, and a likely cause.
  };
  std::optional<Mismatch> mismatch(const Arithmetic& arithmetic, std::span<const Texel> values);

  /// How many channels of `values` the bounds can say nothing about.
  std::int64_t unjudged(const Arithmetic& arithmetic, std::span<const Texel> values);

  struct Errors {
    std::vector<double> of_each;
    double largest = 0;
    double beyond_rounding = 0;
  };
  /// Distances from float64, from whichever texel or level float32 rounding could have picked.
  Errors errors(const Arithmetic& arithmetic, std::span<const Texel> values);

 private:
  const std::vector<TexelBound>& bounds(const HardwareUse& use);
  [[nodiscard]] Allowance allowance(const TexelBound& bound, const Arithmetic& arithmetic,
                                    int channel) const;
  [[nodiscard]] bool is_stored_hole(const ChannelBound& bound, double value, int channel) const;
  [[nodiscard]] std::optional<int> wrong_channel(const TexelBound& bound,
                                                 const Arithmetic& arithmetic,
                                                 const Texel& value) const;
  [[nodiscard]] std::string likely_cause(const Arithmetic& arithmetic,
                                         std::span<const Texel> values,
                                         std::span<const std::size_t> wrong) const;

  ImageView image_;
  Sampler given_sampler_;
  Sampler sampler_;  ///< What the taps mean.
  std::vector<std::vector<Tap>> sums_;
  std::optional<Format> written_as_;
  int filtered_axes_ = 0;
  std::map<HardwareUse, std::vector<TexelBound>> bounds_;
};

}  // namespace textune
