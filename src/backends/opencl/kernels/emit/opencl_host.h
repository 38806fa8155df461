// The OpenCL calls.

static inline textune_error textune_identify(textune_image* image, textune_stream queue,
                                             char name[256], int* architecture) {
  textune_context* own = &image->context;
  cl_device_type type = 0;
  TEXTUNE_TRY(
      clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &own->context, NULL));
  TEXTUNE_TRY(
      clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &own->device, NULL));
  TEXTUNE_TRY(clGetDeviceInfo(own->device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  *architecture = type & CL_DEVICE_TYPE_GPU ? -1 : 0;
  return clGetDeviceInfo(own->device, CL_DEVICE_NAME, 256, name, NULL);
}

// A buffer starts on the device's widest alignment.
static inline size_t textune_address(textune_pointer data) {
  (void)data;
  return 0;
}

static inline textune_error textune_allocate(const textune_context* context, textune_buffer* buffer,
                                             textune_int64 bytes, const void* content) {
  cl_int error = CL_SUCCESS;
  *buffer = clCreateBuffer(context->context, content ? CL_MEM_COPY_HOST_PTR : 0, (size_t)bytes,
                           (void*)content, &error);
  return error;
}

#if TEXTUNE_HAS_MIPS
static inline textune_error textune_copy(const textune_context* context, textune_buffer to,
                                         textune_int64 offset, textune_pointer from,
                                         textune_int64 bytes, textune_stream queue) {
  (void)context;
  return clEnqueueCopyBuffer(queue, from, to, 0, (size_t)offset, (size_t)bytes, 0, NULL, NULL);
}
#endif

#if TEXTUNE_HAS_CHECKS
// These two wait for the queue.
static inline textune_error textune_read(const textune_context* context, void* to,
                                         textune_pointer from, size_t bytes, textune_stream queue) {
  (void)context;
  return clEnqueueReadBuffer(queue, from, CL_TRUE, 0, bytes, to, 0, NULL, NULL);
}

static inline textune_error textune_write(const textune_context* context, textune_buffer to,
                                          const void* from, size_t bytes, textune_stream queue) {
  (void)context;
  return clEnqueueWriteBuffer(queue, to, CL_TRUE, 0, bytes, from, 0, NULL, NULL);
}
#endif

static inline textune_error textune_bind(cl_kernel kernel, const textune_arguments* arguments,
                                         cl_uint* index) {
  for (int i = 0; i < arguments->count; ++i)
    TEXTUNE_TRY(clSetKernelArg(kernel, (*index)++, arguments->sizes[i], arguments->values[i]));
  return CL_SUCCESS;
}

static inline textune_error textune_launch(const textune_context* context, textune_kernel name,
                                           const textune_int64 grid[3], const int block[3],
                                           const textune_arguments* arguments,
                                           textune_stream queue) {
  size_t threads[3], group[3];
  for (int a = 0; a < 3; ++a) {
    group[a] = (size_t)block[a];
    threads[a] = (size_t)grid[a] * group[a];
  }
  cl_int error = CL_SUCCESS;
  cl_uint index = 0;
  cl_kernel kernel = clCreateKernel(context->program, name, &error);
  if (error == CL_SUCCESS) error = textune_bind(kernel, arguments, &index);
  if (error == CL_SUCCESS)
    error = clEnqueueNDRangeKernel(queue, kernel, 3, NULL, threads, group, 0, NULL, NULL);
  if (kernel) clReleaseKernel(kernel);
  return error;
}

#if TEXTUNE_HAS_TEXTURES
// An image of one plane. Where it lies in a buffer, `texels` says where.
static inline textune_error textune_create_texture(const textune_context* context,
                                                   textune_stage* stage, int plane,
                                                   textune_texels texels) {
  const textune_texture_method* texture = &stage->method.texture;
  cl_int error = CL_SUCCESS;
  cl_image_desc shape;
  memset(&shape, 0, sizeof shape);
  shape.image_type = texture->type;
  shape.image_width = (size_t)texels.box[0];
  shape.image_height = (size_t)texels.box[1];
  shape.image_depth = shape.image_array_size = (size_t)texels.box[2];
  if (stage->method.storage == TEXTUNE_LINEAR)
    shape.image_width = (size_t)(texels.bytes / stage->method.layout.piece_bytes);
  if (stage->method.storage == TEXTUNE_PITCHED) shape.image_row_pitch = (size_t)texels.row_pitch;
  if (stage->method.storage != TEXTUNE_ARRAY) shape.buffer = texels.data;
  if (shape.buffer && texels.offset != 0) {
    // Some runtimes misread an image over part of a buffer, so only our own planes are trusted to
    // one.
    if (!stage->method.copies) return CL_INVALID_VALUE;
    const cl_buffer_region region = {(size_t)texels.offset, (size_t)texels.bytes};
    shape.buffer = stage->textures.windows[plane] =
        clCreateSubBuffer(texels.data, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    TEXTUNE_TRY(error);
  }
  if (plane == 0) {
    stage->textures.sampler = clCreateSampler(context->context, texture->normalized,
                                              texture->addressing, texture->filter, &error);
    TEXTUNE_TRY(error);
  }
  stage->binding.planes[plane] =
      clCreateImage(context->context, CL_MEM_READ_ONLY, &texture->format, &shape, NULL, &error);
  return error;
}
#endif

#if TEXTUNE_HAS_ARRAYS
static inline textune_error textune_fill_array(const textune_context* context, textune_stage* stage,
                                               int level, int plane, textune_texels texels,
                                               textune_stream queue) {
  (void)level;
  const textune_method* method = &stage->method;
  const size_t zero[3] = {0, 0, 0}, from[3] = {(size_t)texels.offset, 0, 0};
  const size_t bytes[3] = {(size_t)texels.box[0] * method->layout.piece_bytes,
                           (size_t)texels.box[1], (size_t)texels.box[2]};
  const int is_row_array = method->texture.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t region[3] = {(size_t)texels.box[0], is_row_array ? bytes[2] : bytes[1],
                            is_row_array ? 1 : bytes[2]};
  cl_mem to = stage->binding.planes[plane];
  if ((size_t)texels.row_pitch == bytes[0] &&
      (bytes[2] == 1 || (size_t)texels.slice_pitch == bytes[0] * bytes[1])) {
    return clEnqueueCopyBufferToImage(queue, texels.data, to, from[0], zero, region, 0, NULL, NULL);
  }
  // That call takes no pitch, so padded rows go through a dense buffer.
  cl_mem dense = NULL;
  TEXTUNE_TRY(
      textune_allocate(context, &dense, (textune_int64)(bytes[0] * bytes[1] * bytes[2]), NULL));
  cl_int error = clEnqueueCopyBufferRect(
      queue, texels.data, dense, from, zero, bytes, (size_t)texels.row_pitch,
      bytes[2] > 1 ? (size_t)texels.slice_pitch : 0, 0, 0, 0, NULL, NULL);
  if (error == CL_SUCCESS)
    error = clEnqueueCopyBufferToImage(queue, dense, to, 0, zero, region, 0, NULL, NULL);
  clReleaseMemObject(dense);
  return error;
}
#endif

static inline void textune_add_textures(const textune_stage* stage, textune_arguments* arguments) {
  const textune_binding* binding = &stage->binding;
  for (int plane = 0; plane < TEXTUNE_PLANES && binding->planes[plane]; ++plane) {
    textune_add(arguments, &binding->planes[plane], sizeof(cl_mem));
    textune_add(arguments, &stage->textures.sampler, sizeof(cl_sampler));
  }
}

// Builds `source` after this header's device code, for the variant in use. `options` may be null.
// After CL_BUILD_PROGRAM_FAILURE the program holds the log. You release it either way.
static inline textune_error textune_build(const textune_image* image, const char* source,
                                          const char* options, cl_program* program) {
  char choice[sizeof "#define TEXTUNE_VARIANT " + 16];
  snprintf(choice, sizeof choice, "#define TEXTUNE_VARIANT %d\n", image->choice.variant);
  const char* parts[] = {choice, "#if 0\n", textune_device_code, "#endif\n#line 1\n", source};
  cl_int error = CL_SUCCESS;
  *program = clCreateProgramWithSource(image->context.context, 5, parts, NULL, &error);
  TEXTUNE_TRY(error);
  return clBuildProgram(*program, 1, &image->context.device, options, NULL, NULL);
}

static inline textune_error textune_finish_creating(textune_image* image) {
  return textune_build(image, "\n", NULL, &image->context.program);
}

static inline void textune_forget_error(void) {}

// Releases all that textune_create made.
static inline void textune_destroy(textune_image* image) {
  for (int slot = 0; slot < TEXTUNE_SLOTS; ++slot) {
    textune_stage* stage = &image->stage[slot];
    for (int plane = 0; plane < TEXTUNE_PLANES; ++plane) {
      if (stage->binding.planes[plane]) clReleaseMemObject(stage->binding.planes[plane]);
      if (stage->textures.windows[plane]) clReleaseMemObject(stage->textures.windows[plane]);
    }
    if (stage->textures.sampler) clReleaseSampler(stage->textures.sampler);
    const cl_mem buffers[5] = {stage->chain, stage->copy, stage->level_table, stage->surveys,
                               stage->verdict};
    for (int k = 0; k < 5; ++k) {
      if (buffers[k]) clReleaseMemObject(buffers[k]);
    }
  }
  if (image->context.program) clReleaseProgram(image->context.program);
  memset(image, 0, sizeof *image);
}
