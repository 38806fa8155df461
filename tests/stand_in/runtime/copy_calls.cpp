#include "stand_in/driver/arrays.hpp"
#include "stand_in/runtime/calls.hpp"

namespace stand_in {
namespace {

CUarray driver_array(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}

/// The format of an array, or single bytes for no array. The copy itself reports a bad handle.
textune::Format element_format(cudaArray_const_t array) {
  textune::Format format{textune::Scalar::u8};
  if (array == nullptr) return format;
  with_context(
      [&](Context& context) { format = context.find<Array>(array)->store->texels.image.format; });
  return format;
}

/// Queues a copy whose positions and width are all in bytes.
cudaError_t copy_box(const cudaMemcpy3DParms& p, cudaStream_t stream) {
  return runtime_call([&] {
    require((p.srcArray == nullptr) != (p.srcPtr.ptr == nullptr) &&
                (p.dstArray == nullptr) != (p.dstPtr.ptr == nullptr),
            "each end of a copy is either an array or a pointer");
    const auto memory = [&](cudaArray_t array, cudaMemcpyKind if_host) {
      if (array != nullptr) return CU_MEMORYTYPE_ARRAY;
      return p.kind == if_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    };
    const CUDA_MEMCPY3D copy{.srcXInBytes = p.srcPos.x,
                             .srcY = p.srcPos.y,
                             .srcZ = p.srcPos.z,
                             .srcMemoryType = memory(p.srcArray, cudaMemcpyHostToDevice),
                             .srcHost = p.srcPtr.ptr,
                             .srcDevice = device_address(p.srcPtr.ptr),
                             .srcArray = driver_array(p.srcArray),
                             .srcPitch = p.srcPtr.pitch,
                             .srcHeight = p.srcPtr.ysize,
                             .dstXInBytes = p.dstPos.x,
                             .dstY = p.dstPos.y,
                             .dstZ = p.dstPos.z,
                             .dstMemoryType = memory(p.dstArray, cudaMemcpyDeviceToHost),
                             .dstHost = p.dstPtr.ptr,
                             .dstDevice = device_address(p.dstPtr.ptr),
                             .dstArray = driver_array(p.dstArray),
                             .dstPitch = p.dstPtr.pitch,
                             .dstHeight = p.dstPtr.ysize,
                             .WidthInBytes = p.extent.width,
                             .Height = p.extent.height,
                             .Depth = p.extent.depth};
    return cuMemcpy3DAsync(&copy, stream);
  });
}

cudaPitchedPtr rows_at(const void* first, std::size_t pitch) {
  return {const_cast<void*>(first), pitch};
}

}  // namespace
}  // namespace stand_in

using namespace stand_in;

// With an array at either end, the extent counts texels rather than bytes.
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  cudaMemcpy3DParms box = *p;
  box.srcPos.x *= block_bytes(element_format(p->srcArray));
  box.dstPos.x *= block_bytes(element_format(p->dstArray));
  const textune::Format format = element_format(p->srcArray != nullptr ? p->srcArray : p->dstArray);
  const std::size_t side = traits(format.scalar).block_side();
  box.extent.width = (box.extent.width + side - 1) / side * block_bytes(format);
  box.extent.height = (box.extent.height + side - 1) / side;
  return copy_box(box, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
  return finished(cudaMemcpy3DAsync(p, nullptr));
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return finished(copy_box({.srcPtr = rows_at(src, spitch),
                            .dstPtr = rows_at(dst, dpitch),
                            .extent = {width, height, 1},
                            .kind = kind},
                           nullptr));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return finished(copy_box({.srcPtr = rows_at(src, spitch),
                            .dstArray = dst,
                            .dstPos = {wOffset, hOffset, 0},
                            .extent = {width, height, 1},
                            .kind = kind},
                           nullptr));
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return finished(copy_box({.srcArray = const_cast<cudaArray_t>(src),
                            .srcPos = {wOffset, hOffset, 0},
                            .dstPtr = rows_at(dst, dpitch),
                            .extent = {width, height, 1},
                            .kind = kind},
                           nullptr));
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                              size_t count, cudaMemcpyKind kind) {
  std::size_t row_bytes = 0;
  const cudaError_t found = runtime_call([&] {
    return with_context([&](Context& context) {
      const auto array = context.find<Array>(dst);
      const textune::Image& image = array->store->texels.image;
      row_bytes = std::min<std::size_t>(
          count, level_box(image, array->level)[0] * block_bytes(image.format));
      require(row_bytes > 0 && count % row_bytes == 0, "the stand-in copies whole rows");
    });
  });
  if (found != cudaSuccess) return found;
  return cudaMemcpy2DToArray(dst, wOffset, hOffset, src, row_bytes, row_bytes, count / row_bytes,
                             kind);
}
