#pragma once

#include "backends/cuda/descriptors.hpp"
#include "backends/cuda/stream.hpp"
#include "setup/device.hpp"

namespace textune::cuda {

class CudaBuffer : public Buffer {
 public:
  CudaBuffer(Stream& stream, std::int64_t size_bytes);
  /// Makes a view of memory that something else owns.
  CudaBuffer(Stream& stream, CUdeviceptr start, std::int64_t size_bytes)
      : memory_(stream, cu().MemFree), start_(start), size_bytes_(size_bytes) {}

  /// Refuses a range that leaves the buffer, since the driver may not notice.
  [[nodiscard]] CUdeviceptr address(std::int64_t offset_bytes, std::int64_t size_bytes) const;

 private:
  Owned<CUdeviceptr> memory_;
  CUdeviceptr start_ = 0;
  std::int64_t size_bytes_;
};

inline CUdeviceptr address_in(const Buffer& buffer, std::int64_t offset_bytes,
                              std::int64_t size_bytes) {
  return static_cast<const CudaBuffer&>(buffer).address(offset_bytes, size_bytes);
}

class CudaArray : public Array {
 public:
  CudaArray(Stream& stream, const ArrayShape& shape);

  [[nodiscard]] const ArrayShape& shape() const { return shape_; }
  [[nodiscard]] CUarray level(int level) const;
  [[nodiscard]] CUDA_RESOURCE_DESC resource() const;
  /// With `on_host`, that memory takes the place of the view's buffer.
  void fill_level(int level, const BufferView& from, CUstream stream,
                  const std::byte* on_host = nullptr) const;
  void copy_to(const Buffer& dense, CUstream stream) const;

 private:
  ArrayShape shape_;
  Owned<CUarray> plain_;
  Owned<CUmipmappedArray> mipmapped_;
  std::vector<CUarray> levels_;
};

/// Reserved bytes in the union must be 0, and `{}` clears only its first member.
inline CUDA_RESOURCE_DESC zeroed_resource(CUresourcetype type) {
  CUDA_RESOURCE_DESC resource;
  std::memset(&resource, 0, sizeof resource);
  resource.resType = type;
  return resource;
}

}  // namespace textune::cuda
