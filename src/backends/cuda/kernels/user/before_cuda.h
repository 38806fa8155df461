// Precedes the user's CUDA source. Their kernel becomes a device function for after_cuda.h to call,
// so that it may be a template or have a C++ name.
#undef KERNEL
#define KERNEL __device__
#undef MAX_THREADS
#define MAX_THREADS(count)
#define TEXTUNE_NO_BOUNDS(...)

// Lets the kernel declare a buffer of four-float elements as a float* or as a float4*.
struct TextuneAnyPointer {
  void* first;
  template <class Element>
  __device__ operator Element*() const {
    return static_cast<Element*>(first);
  }
};
#define ANY_POINTER(pointer) (TextuneAnyPointer{pointer})

// A struct, a vector or a surface, which only the kernel knows the type of.
template <int size, int alignment>
struct alignas(alignment) TextuneOpaque {
  unsigned char bytes[size];
  template <class Type>
  __device__ operator Type() const {
    static_assert(sizeof(Type) == size, "kernel.arguments gives this parameter another size");
    return *reinterpret_cast<const Type*>(bytes);
  }
};
#define TEXTUNE_OPAQUE(size, alignment) TextuneOpaque<size, alignment>
