#include "codegen/descriptor.hpp"

#include <algorithm>

namespace textune {

KernelLevel kernel_level(const Input& input, const SourceLayout& layout, int unit_bytes,
                         int number) {
  const Extent box = level_box(input.image, number);
  const Extent base = level_box(input.image);
  const bool normalized = input.sampler.normalized || is_cube(input.image.type);
  KernelLevel level{.offset = layout.offset_bytes / unit_bytes,
                    .piece_stride = layout.channel_stride_bytes / unit_bytes,
                    .number = number};
  for (int a = 0; a < 3; ++a) {
    const AxisStride& axis = layout.axes[a];
    const auto size = static_cast<double>(box[a]);
    const Address mode = input.sampler.address[a];
    const double period = mode == Address::mirror      ? 2 * size
                          : mode == Address::mirror101 ? std::max(2 * size - 2, 1.0)
                                                       : size;
    level.stride[a] = (axis.group == 0 ? axis.stride_bytes : axis.group_stride_bytes) / unit_bytes;
    level.size[a] = static_cast<std::int32_t>(box[a]);
    level.to_texels[a] =
        static_cast<float>(normalized ? size : size / static_cast<double>(base[a]));
    level.inverse_size[a] = static_cast<float>(1 / size);
    level.inverse_period[a] = static_cast<float>(1 / period);
  }
  return level;
}

}  // namespace textune
