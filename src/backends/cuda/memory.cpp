#include "backends/cuda/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace textune::cuda {
namespace {

Extent box_at_level(const ArrayShape& shape, int level) {
  Extent box = shape.box;
  for (int axis = 0; axis < dimensions(shape.type); ++axis) {
    box[axis] = std::max<std::int64_t>(box[axis] >> level, 1);
  }
  return box;
}

}  // namespace

CudaBuffer::CudaBuffer(Stream& stream, std::int64_t size_bytes)
    : memory_(stream, cu().MemFree), size_bytes_(size_bytes) {
  check(cu().MemAlloc(memory_.out(), std::max<std::int64_t>(size_bytes, 1)),
        fmt::format("allocating {} bytes", size_bytes));
  start_ = memory_.get();
}

CUdeviceptr CudaBuffer::address(std::int64_t offset_bytes, std::int64_t size_bytes) const {
  if (offset_bytes < 0 || size_bytes < 0 || size_bytes > size_bytes_ - offset_bytes) {
    refuse_call(fmt::format("{} bytes from offset {} don't fit a buffer of {}", size_bytes,
                            offset_bytes, size_bytes_));
  }
  return start_ + offset_bytes;
}

CudaArray::CudaArray(Stream& stream, const ArrayShape& shape)
    : shape_(shape),
      plain_(stream, cu().ArrayDestroy),
      mipmapped_(stream, cu().MipmappedArrayDestroy) {
  const CUDA_ARRAY3D_DESCRIPTOR descriptor = array_descriptor(shape);
  const auto [width, height, slices] = shape.box;
  const auto call = fmt::format("creating a {} array of {}x{}x{} {}", name_of(shape.type), width,
                                height, slices, to_string(shape.format));
  // The driver would quietly make fewer levels.
  const int most_levels =
      shape.mipmapped ? full_levels({width, height, shape.type == ImageType::d3 ? slices : 1}) : 1;
  if (shape.levels < 1 || shape.levels > most_levels) {
    refuse_call(
        fmt::format("{}: {} levels, where at most {} fit", call, shape.levels, most_levels));
  }
  if (!shape.mipmapped) {
    check(cu().Array3DCreate(plain_.out(), &descriptor), call);
    levels_ = {plain_.get()};
    return;
  }
  check(cu().MipmappedArrayCreate(mipmapped_.out(), &descriptor, shape.levels), call);
  levels_.resize(shape.levels);
  for (int i = 0; i < shape.levels; ++i) {
    check(cu().MipmappedArrayGetLevel(&levels_[i], mipmapped_.get(), i),
          "cuMipmappedArrayGetLevel");
  }
}

CUarray CudaArray::level(int level) const {
  if (level < 0 || level >= shape_.levels)
    refuse_call(fmt::format("the array has no level {}", level));
  return levels_[level];
}

CUDA_RESOURCE_DESC CudaArray::resource() const {
  CUDA_RESOURCE_DESC resource =
      zeroed_resource(shape_.mipmapped ? CU_RESOURCE_TYPE_MIPMAPPED_ARRAY : CU_RESOURCE_TYPE_ARRAY);
  if (shape_.mipmapped) {
    resource.res.mipmap.hMipmappedArray = mipmapped_.get();
  } else {
    resource.res.array.hArray = plain_.get();
  }
  return resource;
}

void CudaArray::fill_level(int level, const BufferView& from, CUstream stream,
                           const std::byte* on_host) const {
  CUDA_MEMCPY3D copy{};
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = this->level(level);
  // A compressed array is sized in texels, but copied in rows of blocks.
  const auto [width, height, slices] = box_of_blocks(shape_.format, box_at_level(shape_, level));
  const std::int64_t row_bytes = width * block_bytes(shape_.format);
  const auto [row_pitch, slice_pitch] = pitches_of(from, row_bytes, height, slices);
  if (row_pitch < row_bytes || slice_pitch % row_pitch != 0) {
    refuse_call(fmt::format("pitches of {} and {} bytes can't describe rows of {}", row_pitch,
                            slice_pitch, row_bytes));
  }
  if (on_host != nullptr) {
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = on_host + from.offset_bytes;
  } else {
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = address_in(*from.buffer, from.offset_bytes,
                                (slices - 1) * slice_pitch + (height - 1) * row_pitch + row_bytes);
  }
  copy.srcPitch = row_pitch;
  copy.srcHeight = slice_pitch / row_pitch;
  copy.WidthInBytes = row_bytes;
  copy.Height = height;
  copy.Depth = slices;
  check(cu().Memcpy3DAsync(&copy, stream), "copying to an array");
}

void CudaArray::copy_to(const Buffer& dense, CUstream stream) const {
  const Extent box = box_at_level(shape_, 0);
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = level(0);
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = address_in(dense, 0, dense_bytes(shape_.format, box));
  copy.dstPitch = copy.WidthInBytes = dense_bytes(shape_.format, {box[0], 1, 1});
  copy.dstHeight = copy.Height = box[1];
  copy.Depth = box[2];
  check(cu().Memcpy3DAsync(&copy, stream), "copying from an array");
}

}  // namespace textune::cuda
