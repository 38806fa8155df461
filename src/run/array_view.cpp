#include "run/array_view.hpp"

#include <fmt/format.h>

#include <functional>
#include <numeric>

namespace textune {

std::string ElementType::name() const {
  const char* stem = kind == ChannelKind::floating         ? "float"
                     : kind == ChannelKind::signed_integer ? "int"
                                                           : "uint";
  return fmt::format("{}{}", stem, 8 * bytes);
}

ElementType element_type_of(Format format) {
  const ScalarTraits& type = traits(format.scalar);
  if (!type.is_encoded()) return {type.kind, type.bytes};
  return {ChannelKind::unsigned_integer, type.is_compressed() ? 1 : type.bytes};
}

int elements_in_block(Format format) { return block_bytes(format) / element_type_of(format).bytes; }

std::int64_t ArrayView::elements() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

bool ArrayView::is_dense() const {
  std::int64_t dense = type.bytes;
  for (std::size_t axis = shape.size(); axis-- > 0; dense *= shape[axis]) {
    if (shape[axis] != 1 && strides_bytes[axis] != dense) return false;
  }
  return true;
}

std::span<std::byte> ArrayView::memory() const {
  std::byte* first = data;
  std::byte* last = data;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    (strides_bytes[axis] < 0 ? first : last) += (shape[axis] - 1) * strides_bytes[axis];
  return {first, last + type.bytes};
}

ArrayView dense_host_view(std::byte* data, ElementType type, const ArraySides& shape) {
  ArrayView view{data, type, shape, ArraySides(shape.size())};
  std::int64_t dense = type.bytes;
  for (std::size_t axis = shape.size(); axis-- > 0; dense *= shape[axis])
    view.strides_bytes[axis] = dense;
  return view;
}

ArrayView level_view(HostImage& image, int level) {
  const Format format = image.image.format;
  const Extent texels = level_box(image.image, level);
  const Extent box = box_of_blocks(format, texels);
  ArraySides shape{box[0]};
  if (dimensions(image.image.type) > 1) shape.insert(shape.begin(), box[1]);
  if (has_slices(image.image.type)) shape.insert(shape.begin(), box[2]);
  if (elements_in_block(format) > 1) shape.push_back(elements_in_block(format));
  ArrayView view = dense_host_view(image.levels[level].data(), element_type_of(format), shape);
  view.has_channels_last = true;
  view.texels = {texels[0], texels[1]};
  return view;
}

std::string level_name(const std::string& input, int level) {
  return level == 0 ? input : fmt::format("{}[{}]", input, level);
}

}  // namespace textune
