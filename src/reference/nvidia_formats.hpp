#pragma once

#include "model/format.hpp"

namespace textune {

/// What NVIDIA's filter does to a format's values on their way in and out.
class NvidiaFormat {
 public:
  explicit NvidiaFormat(Format format);

  /// False for 32-bit integers and f64, which kernels blend themselves.
  [[nodiscard]] bool filterable() const;
  /// A border colour, once it has been stored as a texel.
  [[nodiscard]] double border(double colour, int channel) const;
  /// What a fetch of one texel returns.
  [[nodiscard]] double unfiltered(double value, int channel) const;
  /// What a gather returns for a texel.
  [[nodiscard]] double gathered(double value, int channel) const;
  /// A texel as the filter sees it: an integer code, or a float. `largest` is the size of the
  /// largest texel that it is blended with in its plane.
  [[nodiscard]] double widen(double value, int channel, double largest) const;
  /// The result for a weighted sum of widened texels.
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
