#pragma once

#include "reference/cube_faces.hpp"
#include "reference/fetch_bound.hpp"

namespace textune {

/// Bounds what one level of one layer or face returns around a position.
class CellBounder {
 public:
  CellBounder(const ImageView& image, const Sampler& sampler, const HardwareUse& use, int level,
              std::int64_t slice);

  /// The filtered value anywhere within `slack` of `at`. Both are in level-0 texels.
  [[nodiscard]] TexelBound filtered(const Triple& at, const Triple& slack) const;
  /// Any mean of filtered values within `reach` of `at`.
  [[nodiscard]] TexelBound any_mean(const Triple& at, const Triple& reach) const;

 private:
  /// Where a filter may be evaluated along one axis, in this level's texels.
  struct Stretch {
    double at = 0;
    double low = 0;
    double high = 0;
    double rounding = 0;  ///< How far float32 may move `at`,
    double hardware = 0;  ///< and the texture unit beyond that.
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

/// Admits anything.
TexelBound undefined_texel(int channels);
void add_texel(TexelBound& sum, const TexelBound& part, double weight);
/// An empty `bound` admits nothing yet.
void unite_texel(TexelBound& bound, const TexelBound& other);

}  // namespace textune
