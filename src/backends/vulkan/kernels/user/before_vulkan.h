// Precedes the user's source. Their kernel becomes a function for after_vulkan.h to call, so that
// the compiler converts or refuses each of the spec's arguments.
// clang-format off
#if TEXTUNE_HAS_OPAQUE
#error "a struct, vector, surface or local argument needs a CUDA or an OpenCL device"
#endif
#undef KERNEL
#define KERNEL FUNCTION

// Lets the kernel declare a buffer of four-float elements as a float* or as a float4*.
struct TextuneAnyPointer {
  u64 address;
};
extension<T> Ptr<T> {
  __implicit_conversion(1) __init(TextuneAnyPointer any) { this = (T*)any.address; }
}
#define ANY_POINTER(pointer) TextuneAnyPointer((u64)(pointer))
