#pragma once

#include "backends/opencl/api.hpp"
#include "setup/device.hpp"

namespace textune::opencl {

/// The bindings have a class for each type of image, and none that holds whichever it is given.
struct AnyImage : cl::Image {
  explicit AnyImage(cl_mem created = nullptr) : cl::Image(created) {}
};

struct ClBuffer : Buffer {
  cl::Buffer memory;
};

struct ClArray : Array {
  AnyImage image;
  ArrayShape shape;
};

struct ClTexture : Texture {
  cl::Buffer window;  ///< The sub-buffer that `image` views, if the view starts at an offset.
  AnyImage image;
  cl::Sampler sampler;
};

inline const cl::Buffer& memory_of(const Buffer& buffer) {
  return static_cast<const ClBuffer&>(buffer).memory;
}

cl::Buffer make_sub_buffer(const Buffer& whole, std::int64_t offset_bytes, std::int64_t size_bytes);
std::unique_ptr<Array> make_array(const cl::Context& context, const ArrayShape& shape);
std::unique_ptr<Texture> view_array(const cl::Context& context, const Array& array,
                                    const TextureState& state);
/// Makes a texture over a buffer, without a copy. `type` must be d1_buffer or d2.
std::unique_ptr<Texture> view_buffer(const cl::Context& context, const BufferView& view,
                                     ImageType type, Format format, const Extent& extent,
                                     const TextureState& state);

}  // namespace textune::opencl
