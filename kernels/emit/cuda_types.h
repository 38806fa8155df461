#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef cudaError_t textune_error;
typedef cudaStream_t textune_stream;
typedef const void* textune_pointer;
typedef void* textune_buffer;
typedef const void* textune_kernel;
#define TEXTUNE_SUCCESS cudaSuccess
#define TEXTUNE_INVALID cudaErrorInvalidValue

typedef struct {
  cudaChannelFormatDesc format;
  cudaTextureDesc state;
  float border[16][4];  // For each plane.
  unsigned flags;       // Of the array.
  int dimensions, mipmapped, layers_along_y;
  const void* symbol;  // Of constant memory.
} textune_texture_method;

typedef struct {
  cudaArray_t arrays[16];
  cudaMipmappedArray_t mipmapped[16];
} textune_textures;

typedef struct {
  int unused;
} textune_context;
