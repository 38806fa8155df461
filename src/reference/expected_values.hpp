#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/fetch_bound.hpp"

namespace textune {

/// Judges a list of values, each of which should be a weighted sum of fetches. The bounds on them
/// are worked out once for each way of using the hardware, and kept for later variants.
class ExpectedValues {
 public:
  /// `image` must outlive this. `written_as` is the format that the values are rounded to. With
  /// `reads_texels`, the taps name single texels, whatever the sampler's filter.
  ExpectedValues(const ImageView& image, const Sampler& sampler, std::vector<std::vector<Tap>> sums,
                 std::optional<Format> written_as, bool reads_texels = false);

  [[nodiscard]] const std::vector<std::vector<Tap>>& sums() const { return sums_; }

  struct Mismatch {
    std::size_t index = 0;  ///< This is the index of the first wrong value.
    /// A message with the expected and actual value, the number of wrong ones, and a likely cause.
    std::string what;
  };
  std::optional<Mismatch> mismatch(const Arithmetic& arithmetic, std::span<const Texel> values);

  /// How many channels of `values` the bounds can say nothing about.
  std::int64_t unjudged(const Arithmetic& arithmetic, std::span<const Texel> values);

  struct Errors {
    std::vector<double> of_each;
    double largest = 0;
    double beyond_rounding = 0;
  };
  /// How far the values are from the float64 reference. Where float32 rounding could pick either of
  /// two texels or levels, the nearer answer counts.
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
  Sampler sampler_;  ///< This is the given sampler, but point-filtered with `reads_texels`.
  std::vector<std::vector<Tap>> sums_;
  std::optional<Format> written_as_;
  int filtered_axes_ = 0;
  std::map<HardwareUse, std::vector<TexelBound>> bounds_;
};

}  // namespace textune
