#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION \
  300  // This header needs 1.2, and hides nothing later from your code.
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef cl_int textune_error;
typedef cl_command_queue textune_stream;  // It must run in order.
typedef cl_mem textune_pointer;
typedef cl_mem textune_buffer;
typedef const char* textune_kernel;
#define TEXTUNE_SUCCESS CL_SUCCESS
#define TEXTUNE_INVALID CL_INVALID_VALUE

typedef struct {
  cl_image_format format;
  cl_mem_object_type type;
  cl_bool normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
} textune_texture_method;

typedef struct {
  cl_mem windows[16];  // Sub-buffers, for planes that start within a buffer.
  cl_sampler sampler;
} textune_textures;

typedef struct {
  cl_context context;
  cl_device_id device;
  cl_program program;
} textune_context;

typedef struct {
  textune_descriptor descriptor;
  cl_mem memory, upper_levels, level_table;
  cl_mem planes[TEXTUNE_PLANES];
} textune_binding;
