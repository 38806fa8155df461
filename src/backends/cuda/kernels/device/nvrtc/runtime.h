// This stands for CUDA's own headers under NVRTC, which has their device functions built in.
#ifndef TEXTUNE_NVRTC_RUNTIME_H
#define TEXTUNE_NVRTC_RUNTIME_H

#include <math.h>
#include <stdlib.h>

#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#ifndef CUDART_VERSION
#define CUDART_VERSION CUDA_VERSION
#endif

typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;
typedef unsigned long long CUdeviceptr;

#endif
