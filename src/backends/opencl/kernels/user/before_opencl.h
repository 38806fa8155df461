// Precedes the user's OpenCL source.

// Lets the kernel declare a buffer of four-float elements as a float* or as a float4*.
#define ANY_POINTER(pointer) ((GLOBAL void*)(pointer))

// Plain CUDA would otherwise fail with a page of syntax errors that hide their one cause.
#define TEXTUNE_CUDA_ONLY \
  _Pragma("GCC error \"CUDA C++ needs a CUDA device; for OpenCL, write the common subset\"")
#define __global__ TEXTUNE_CUDA_ONLY
#define __device__ TEXTUNE_CUDA_ONLY
#define __constant__ TEXTUNE_CUDA_ONLY
