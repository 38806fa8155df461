#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#if TEXTUNE_HAS_SYMBOLS

#include <atomic>

enum { textune_most_devices = 64 };
#endif

typedef cudaError_t textune_error;
typedef cudaStream_t textune_stream;
typedef const void* textune_pointer;
typedef void* textune_buffer;
typedef const void* textune_kernel;
#define TEXTUNE_SUCCESS cudaSuccess
#define TEXTUNE_INVALID cudaErrorInvalidValue
#define TEXTUNE_UNSUPPORTED cudaErrorNotSupported

typedef struct {
  cudaChannelFormatDesc format;
  cudaTextureDesc state;
  float border[16][4];  // For each plane.
  unsigned flags;       // Of the array.
  int dimensions, mipmapped;
#if TEXTUNE_HAS_SYMBOLS
  const void *symbol, *claim_symbol;  // Constant memory for the texels, and for their claim.
  std::atomic<bool>* claims;          // For each device, whether an image holds that memory.
#endif
} textune_texture_method;

typedef struct {
  cudaArray_t arrays[16];
  cudaMipmappedArray_t mipmapped[16];
#if TEXTUNE_HAS_SYMBOLS
  std::atomic<bool>* claim;
#endif
} textune_textures;

typedef struct {
  int unused;
} textune_context;
