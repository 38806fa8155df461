#include "reference/image_view.hpp"

#include <algorithm>
#include <cmath>

#include "reference/cube_faces.hpp"

namespace textune {
namespace {

std::int64_t floored_remainder(std::int64_t index, std::int64_t period) {
  const std::int64_t rest = index % period;
  return rest < 0 ? rest + period : rest;
}

std::int64_t address_period(Address mode, std::int64_t size) {
  if (mode == Address::wrap) return size;
  return mode == Address::mirror ? 2 * size : std::max<std::int64_t>(2 * size - 2, 1);
}

}  // namespace

std::int64_t address_texel(Address mode, std::int64_t index, std::int64_t size) {
  if (index >= 0 && index < size) return index;
  if (mode == Address::border) return -1;
  if (mode == Address::clamp) return index < 0 ? 0 : size - 1;
  const std::int64_t period = address_period(mode, size);
  const std::int64_t rest = floored_remainder(index, period);
  if (rest < size) return rest;
  return period - rest - (mode == Address::mirror ? 1 : 0);
}

LevelReader::LevelReader(const ImageView& view, const Sampler& sampler, int level,
                         std::int64_t slice)
    : sampler_(&sampler),
      format_(view.image->format),
      seamless_(sampler.seamless && is_cube(view.image->type)),
      size_(level_box(*view.image, level)),
      slice_(slice),
      texels_(view.pitched != nullptr ? view.pitched : view.levels[level].data()),
      texel_bytes_(block_bytes(format_)),
      row_pitch_bytes_(view.pitched != nullptr ? view.row_pitch_bytes
                                               : dense_bytes(format_, {size_[0], 1, 1})) {
  if (view.image->type != ImageType::d3) size_[2] = 1;
}

double LevelReader::indexable_position(int axis, double position, Filter filter) const {
  constexpr double far = 0x1p40;
  constexpr double past_any_filter = 4;
  const auto size = static_cast<double>(size_[axis]);
  if (std::isnan(position)) return 0;
  if (seamless_) return std::clamp(position, 0.0, filter == Filter::point ? size - 0.5 : size);
  const Address mode = sampler_->address[axis];
  if (mode == Address::clamp || mode == Address::border) {
    return std::clamp(position, -past_any_filter, size + past_any_filter);
  }
  if (std::abs(position) < far) return position;
  const auto period = static_cast<double>(address_period(mode, size_[axis]));
  return std::isinf(position) ? 0 : std::fmod(position, period);
}

Texel LevelReader::read(const Extent& index) const {
  if (seamless_) return read_seamless(index[0], index[1]);
  const std::int64_t x = address_texel(sampler_->address[0], index[0], size_[0]);
  const std::int64_t y = address_texel(sampler_->address[1], index[1], size_[1]);
  const std::int64_t z = address_texel(sampler_->address[2], index[2], size_[2]);
  if (x >= 0 && y >= 0 && z >= 0) return stored(x, y, slice_ + z);
  Texel border{};
  for (int c = 0; c < format_.channels; ++c) border[c] = sampler_->border[c % 4];
  return border;
}

Texel LevelReader::stored(std::int64_t x, std::int64_t y, std::int64_t slice) const {
  if (!traits(format_.scalar).is_compressed())
    return decode(format_, texels_ + (slice * size_[1] + y) * row_pitch_bytes_ + x * texel_bytes_);
  const std::int64_t row = slice * ceil_div(size_[1], 4) + y / 4;
  return decode(format_, texels_ + row * row_pitch_bytes_ + x / 4 * texel_bytes_,
                static_cast<int>(y % 4 * 4 + x % 4));
}

Texel LevelReader::across_edge(std::int64_t x, std::int64_t y) const {
  const auto side = static_cast<double>(size_[0]);
  const auto centre = [&](std::int64_t i) { return (2 * static_cast<double>(i) + 1) / side - 1; };
  const auto index = [&](double s) {
    return static_cast<std::int64_t>(std::clamp((s + 1) / 2 * side, 0.0, side - 1));
  };
  const int own_face = static_cast<int>(slice_ % 6);
  const Triple direction = cube_direction(own_face, centre(x), centre(y));
  const int face = cube_face(direction);
  const Triple seen = in_face_axes(face, direction);
  return stored(index(seen[0] / seen[2]), index(seen[1] / seen[2]), slice_ - own_face + face);
}

Texel LevelReader::read_seamless(std::int64_t x, std::int64_t y) const {
  const std::int64_t inner_x = address_texel(Address::clamp, x, size_[0]);
  const std::int64_t inner_y = address_texel(Address::clamp, y, size_[1]);
  if (x == inner_x && y == inner_y) return stored(x, y, slice_);
  if (x == inner_x || y == inner_y) return across_edge(x, y);
  // Only three texels meet at a cube's corner.
  Texel mean = stored(inner_x, inner_y, slice_);
  const Texel beside = across_edge(x, inner_y);
  const Texel above = across_edge(inner_x, y);
  for (int c = 0; c < format_.channels; ++c) mean[c] = (mean[c] + beside[c] + above[c]) / 3;
  return mean;
}

}  // namespace textune
