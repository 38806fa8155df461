#pragma once

#include "reference/cube_faces.hpp"
#include "reference/fetch_bound.hpp"

namespace textune {

/// Bounds the values that a correct fetch may return near a position, within one mip level of one
/// layer or face.
class CellBounder {
 public:
  CellBounder(const ImageView& image, const Sampler& sampler, const HardwareUse& use, int level,
              std::int64_t slice);

  /// Bounds the filtered value anywhere within `slack` of `at`. Both are in level-0 texels.
  [[nodiscard]] TexelBound filtered(const Triple& at, const Triple& slack) const;
  /// Bounds every mean of filtered values within `reach` of `at`, as anisotropic taps would give.
  [[nodiscard]] TexelBound any_mean(const Triple& at, const Triple& reach) const;

 private:
  /// Where a filter may be evaluated along one axis, in this level's texels.
  struct Stretch {
    double at = 0;
    double low = 0;
    double high = 0;
    double rounding = 0;  ///< Float32 rounding may move `at` this far.
    double hardware = 0;  ///< The texture unit may move `at` this much further.
  };
  using Stretches = std::array<Stretch, 3>;
  /// A box of texels, both ends included.
  struct Window {
    Extent first{};
    Extent last{};
  };
  using Ranges = std::array<ValueRange, max_channels>;

  [[nodiscard]] Stretches stretches(const Triple& at, const Triple& slack) const;
  [[nodiscard]] Window window(const Stretches& stretches) const;
  [[nodiscard]] bool touches_border(const Window& window) const;
  static void scan(const LevelReader& level, const Window& window, Ranges& ranges,
                   TexelBound& bound);
  [[nodiscard]] TexelBound survey(const Window& window, Ranges& ranges) const;
  [[nodiscard]] TexelBound smooth(const Stretches& stretches, const Window& window) const;
  void allow_leaks(const Stretches& stretches, Window window, TexelBound& bound) const;

  ImageView image_;
  const Sampler* sampler_;
  HardwareUse use_;
  int level_number_;
  std::int64_t slice_;
  LevelReader level_;
  std::array<Filter, 3> filters_;
  double gain_ = 1;
};

/// A bound that admits any value in each channel.
TexelBound undefined_texel(int channels);
void add_texel(TexelBound& sum, const TexelBound& part, double weight);
/// Widens `bound` to admit whatever `other` admits. An empty `bound` admits nothing yet.
void unite_texel(TexelBound& bound, const TexelBound& other);

}  // namespace textune
