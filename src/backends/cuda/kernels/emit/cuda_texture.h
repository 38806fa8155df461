// Between this header and its closing include, cudaTextureObject_t and CUtexObject name this type.
// It holds either one of an image's inputs, or a real texture object, which is read as ever.
struct textune_texture {
  unsigned long long handle;
  textune_view view;

  textune_texture() = default;
  __host__ __device__ constexpr textune_texture(unsigned long long real) : handle(real), view() {}
  __host__ __device__ explicit operator bool() const { return handle != 0; }
  __host__ __device__ bool operator==(const textune_texture& other) const {
    return handle == other.handle;
  }
  template <class Number>
  __host__ __device__ bool operator==(const Number& real) const {
    return handle == (unsigned long long)real;
  }
  template <class Other>
  __host__ __device__ bool operator!=(const Other& other) const {
    return !(*this == other);
  }
#ifndef __CUDACC_RTC__
  // Device code can't do this, since a fetch through a bare number would miss the winner.
  __host__ operator unsigned long long() const { return handle; }
#endif
};

#ifndef __CUDACC_RTC__
static inline cudaError_t cudaCreateTextureObject(textune_texture* texture,
                                                  const cudaResourceDesc* resource,
                                                  const cudaTextureDesc* state,
                                                  const cudaResourceViewDesc* view) {
  return cudaCreateTextureObject(&texture->handle, resource, state, view);
}

static inline CUresult cuTexObjectCreate(textune_texture* texture,
                                         const CUDA_RESOURCE_DESC* resource,
                                         const CUDA_TEXTURE_DESC* state,
                                         const CUDA_RESOURCE_VIEW_DESC* view) {
  return cuTexObjectCreate(&texture->handle, resource, state, view);
}
#endif
