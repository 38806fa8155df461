#include "reference/sampler.hpp"

#include "reference/filter_ladder.hpp"

namespace textune {

Texel sample_ideal(const ImageView& image, const Sampler& sampler, const Coordinate& coordinate) {
  const ExactPolicy exact;
  const auto filters = filters_in_use(*image.image, sampler);
  return blend_levels(exact, image, sampler, coordinate,
                      [&](const LevelReader& level, const Triple& at, double share, Texel& sum) {
                        blend_texels(exact, level, filters, at, share, sum);
                      });
}

}  // namespace textune
