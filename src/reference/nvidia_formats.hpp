#pragma once

#include "model/format.hpp"

namespace textune {

/// What NVIDIA's filter does to a format's values on their way in and out.
class NvidiaFormat {
 public:
  explicit NvidiaFormat(Format format);

  /// The hardware can't filter 32-bit integers or f64, so kernels blend those themselves.
  [[nodiscard]] bool filterable() const;
  /// What a border colour becomes when the hardware rounds it to the texel's format.
  [[nodiscard]] double border(double colour, int channel) const;
  /// What a fetch of one texel returns.
  [[nodiscard]] double unfiltered(double value, int channel) const;
  /// What a gather returns for a texel.
  [[nodiscard]] double gathered(double value, int channel) const;
  /// A texel as the filter sees it: an integer code, or a float. `largest` is the size of the
  /// largest texel that it is blended with in its plane.
  [[nodiscard]] double widen(double value, int channel, double largest) const;
  /// What the filter returns for a weighted sum of widened texels.
  [[nodiscard]] double narrow(double sum, int channel) const;

 private:
  Format format_;
  ScalarTraits type_;
  // Codes 0 to `codes_` span the values from `lowest_` to `lowest_ + span_`.
  double codes_ = 65535;
  double lowest_ = 0;
  double span_ = 1;
};

}  // namespace textune
