#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "model/problem_data.hpp"
#include "model/sampler.hpp"

namespace textune {

/// A view of an image's texels on the host. Their owner must outlive the view.
struct ImageView {
  // NOLINTNEXTLINE(google-explicit-constructor): as a string converts to its view
  ImageView(const HostImage& host) : image(&host.image), levels(host.levels) {}
  /// Views one level whose rows lie `pitch_bytes` apart, as under a linear or pitch-2D texture.
  ImageView(const Image& shape, const std::byte* first_texel, std::int64_t pitch_bytes)
      : image(&shape), pitched(first_texel), row_pitch_bytes(pitch_bytes) {}

  const Image* image;
  std::span<const Bytes> levels;
  const std::byte* pitched = nullptr;
  std::int64_t row_pitch_bytes = 0;
};

/// The texel that `index` names on an axis of `size` texels, or -1 for the border.
std::int64_t address_texel(Address mode, std::int64_t index, std::int64_t size);

/// Reads one level of one layer or face (or of a whole volume) at any index. Outside the image, the
/// sampler's address modes apply, or a seamless cube's other faces.
class LevelReader {
 public:
  LevelReader(const ImageView& view, const Sampler& sampler, int level, std::int64_t slice);

  [[nodiscard]] const Extent& size() const { return size_; }
  [[nodiscard]] int channels() const { return format_.channels; }
  [[nodiscard]] bool seamless() const { return seamless_; }

  /// Returns a position that reads the same value, but is small enough to index with. On a seamless
  /// cube, which only an anisotropic tap can overrun, the position is clamped to the face.
  [[nodiscard]] double indexable_position(int axis, double position, Filter filter) const;
  [[nodiscard]] Texel read(const Extent& index) const;

 private:
  [[nodiscard]] Texel stored(std::int64_t x, std::int64_t y, std::int64_t slice) const;
  [[nodiscard]] Texel across_edge(std::int64_t x, std::int64_t y) const;
  [[nodiscard]] Texel read_seamless(std::int64_t x, std::int64_t y) const;

  const Sampler* sampler_;
  Format format_;
  bool seamless_;
  Extent size_;
  std::int64_t slice_;
  const std::byte* texels_;
  std::int64_t texel_bytes_;
  std::int64_t row_pitch_bytes_;
};

}  // namespace textune
