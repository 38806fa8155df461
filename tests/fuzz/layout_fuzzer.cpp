#include "harness.hpp"
#include "model/nd_layout.hpp"
#include "model/source_layout.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) {
  const NdArray array = parse_nd_array(bytes);
  require(read_back([&] { return parse_nd_array(to_string(array)); }) == array,
          "a descriptor survives printing");

  const ImageShape shape = read_nd_layout(bytes, std::nullopt).shape;
  const Format format{array.element_bytes == 1 ? Scalar::u8 : Scalar::f32,
                      shape.channels == 0 ? 1 : shape.channels};
  const Image image{.type = shape.type,
                    .extent = shape.extent,
                    .layers = shape.layers,
                    .format = format,
                    .layout = std::string(bytes)};
  const SourceLayout layout = source_layout(image);
  for (int corner = 0; corner < 8; ++corner) {
    Extent position = level_box(image);
    for (int axis = 0; axis < 3; ++axis)
      position[axis] = (position[axis] - 1) * (corner >> axis & 1);
    const std::int64_t offset = byte_offset(layout, position, format.channels - 1);
    require(offset >= 0 && offset < layout.size_bytes, "every corner lies in the buffer");
  }
}

}  // namespace textune
