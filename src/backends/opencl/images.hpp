#pragma once

#include "backends/opencl/api.hpp"
#include "setup/device.hpp"

namespace textune::opencl {

struct ClBuffer : Buffer {
  Handle<cl_mem> memory;
};

struct ClArray : Array {
  Handle<cl_mem> image;
  ArrayShape shape;
};

struct ClTexture : Texture {
  Handle<cl_mem> window;  ///< The sub-buffer that `image` views, if the view starts at an offset.
  Handle<cl_mem> image;
  Handle<cl_sampler> sampler;
};

inline cl_mem memory_of(const Buffer& buffer) {
  return static_cast<const ClBuffer&>(buffer).memory.get();
}

Handle<cl_mem> make_sub_buffer(const Buffer& whole, std::int64_t offset_bytes,
                               std::int64_t size_bytes);
std::unique_ptr<Array> make_array(cl_context context, const ArrayShape& shape);
std::unique_ptr<Texture> view_array(cl_context context, const Array& array,
                                    const TextureState& state);
/// Makes a texture over a buffer, without a copy. `type` must be d1_buffer or d2.
std::unique_ptr<Texture> view_buffer(cl_context context, const BufferView& view, ImageType type,
                                     Format format, const Extent& extent,
                                     const TextureState& state);

}  // namespace textune::opencl
