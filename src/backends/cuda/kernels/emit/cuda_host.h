// The CUDA calls.

static inline textune_error textune_identify(textune_image* image, textune_stream stream,
                                             char name[256], int* architecture) {
  (void)image, (void)stream;
  int device = 0;
  cudaDeviceProp properties;
  TEXTUNE_TRY(cudaGetDevice(&device));
  TEXTUNE_TRY(cudaGetDeviceProperties(&properties, device));
  memcpy(name, properties.name, 256);
  *architecture = 10 * properties.major + properties.minor;
  return cudaSuccess;
}

static inline size_t textune_address(textune_pointer data) { return (size_t)data; }

static inline textune_error textune_allocate(const textune_context* context, textune_buffer* buffer,
                                             textune_int64 bytes, const void* content) {
  (void)context;
  TEXTUNE_TRY(cudaMalloc(buffer, (size_t)bytes));
  return content ? cudaMemcpy(*buffer, content, (size_t)bytes, cudaMemcpyHostToDevice)
                 : cudaSuccess;
}

#if TEXTUNE_HAS_MIPS
static inline textune_error textune_copy(const textune_context* context, textune_buffer to,
                                         textune_int64 offset, textune_pointer from,
                                         textune_int64 bytes, textune_stream stream) {
  (void)context;
  return cudaMemcpyAsync((char*)to + offset, from, (size_t)bytes, cudaMemcpyDeviceToDevice, stream);
}
#endif

#if TEXTUNE_HAS_CHECKS
// These two wait for the stream.
static inline textune_error textune_read(const textune_context* context, void* to,
                                         textune_pointer from, size_t bytes,
                                         textune_stream stream) {
  (void)context;
  TEXTUNE_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream));
  return cudaStreamSynchronize(stream);
}

static inline textune_error textune_write(const textune_context* context, textune_buffer to,
                                          const void* from, size_t bytes, textune_stream stream) {
  (void)context;
  TEXTUNE_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream));
  return cudaStreamSynchronize(stream);
}
#endif

static inline textune_error textune_launch(const textune_context* context, textune_kernel kernel,
                                           const textune_int64 grid[3], const int block[3],
                                           const textune_arguments* arguments,
                                           textune_stream stream) {
  (void)context;
  return cudaLaunchKernel(kernel, dim3((unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2]),
                          dim3(block[0], block[1], block[2]), (void**)arguments->values, 0, stream);
}

#if TEXTUNE_HAS_TEXTURES
static inline textune_error textune_create_array(textune_stage* stage, int plane, const int box[3],
                                                 cudaResourceDesc* resource) {
  const textune_texture_method* texture = &stage->method.texture;
  const int has_depth =
      texture->dimensions == 3 || (texture->flags & (cudaArrayLayered | cudaArrayCubemap));
  const cudaExtent extent =
      make_cudaExtent(box[0], texture->dimensions > 1 ? box[1] : 0, has_depth ? box[2] : 0);
  if (texture->mipmapped) {
    TEXTUNE_TRY(cudaMallocMipmappedArray(&stage->textures.mipmapped[plane], &texture->format,
                                         extent, stage->source.levels, texture->flags));
    resource->resType = cudaResourceTypeMipmappedArray;
    resource->res.mipmap.mipmap = stage->textures.mipmapped[plane];
  } else {
    TEXTUNE_TRY(cudaMalloc3DArray(&stage->textures.arrays[plane], &texture->format, extent,
                                  texture->flags));
    resource->resType = cudaResourceTypeArray;
    resource->res.array.array = stage->textures.arrays[plane];
  }
  return cudaSuccess;
}

// A texture of one plane. Where it lies in a buffer, `texels` says where.
static inline textune_error textune_create_texture(const textune_context* context,
                                                   textune_stage* stage, int plane,
                                                   textune_texels texels) {
  const textune_texture_method* texture = &stage->method.texture;
  cudaResourceDesc resource;
  (void)context;
  memset(&resource, 0, sizeof resource);
  void* start = (char*)texels.data + texels.offset;
  if (stage->method.storage == TEXTUNE_LINEAR) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = start;
    resource.res.linear.desc = texture->format;
    resource.res.linear.sizeInBytes = (size_t)texels.bytes;
  } else if (stage->method.storage == TEXTUNE_PITCHED) {
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = start;
    resource.res.pitch2D.desc = texture->format;
    resource.res.pitch2D.width = texels.box[0];
    resource.res.pitch2D.height = texels.box[1];
    resource.res.pitch2D.pitchInBytes = (size_t)texels.row_pitch;
  } else {
    TEXTUNE_TRY(textune_create_array(stage, plane, texels.box, &resource));
  }
  unsigned long long* handle = &stage->binding.planes[plane];
  if (texture->flags & cudaArraySurfaceLoadStore) return cudaCreateSurfaceObject(handle, &resource);
  cudaTextureDesc state = texture->state;
  memcpy(state.borderColor, texture->border[plane], sizeof state.borderColor);
  state.minMipmapLevelClamp = fminf(state.minMipmapLevelClamp, (float)(stage->source.levels - 1));
  state.maxMipmapLevelClamp = fminf(state.maxMipmapLevelClamp, (float)(stage->source.levels - 1));
  return cudaCreateTextureObject(handle, &resource, &state, NULL);
}
#endif

#if TEXTUNE_HAS_ARRAYS
static inline textune_error textune_fill_array(const textune_context* context, textune_stage* stage,
                                               int level, int plane, textune_texels texels,
                                               textune_stream stream) {
  cudaMemcpy3DParms copy;
  (void)context;
  memset(&copy, 0, sizeof copy);
  copy.dstArray = stage->textures.arrays[plane];
  if (!copy.dstArray)
    TEXTUNE_TRY(
        cudaGetMipmappedArrayLevel(&copy.dstArray, stage->textures.mipmapped[plane], level));
  // For a compressed array, the source counts blocks and the extent counts texels.
  const textune_layout* layout = &stage->method.layout;
  const size_t rows = texels.box[2] > 1 ? (size_t)(texels.slice_pitch / texels.row_pitch)
                                        : textune_pieces_along(layout, 1, texels.box[1]);
  copy.srcPtr = make_cudaPitchedPtr((char*)texels.data + texels.offset, (size_t)texels.row_pitch,
                                    textune_pieces_along(layout, 0, texels.box[0]), rows);
  copy.extent = make_cudaExtent(texels.box[0], texels.box[1], texels.box[2]);
  copy.kind = cudaMemcpyDeviceToDevice;
  return cudaMemcpy3DAsync(&copy, stream);
}
#endif

#if TEXTUNE_HAS_SYMBOLS
// Each source file has the variant's constant memory once on each device, and one image may hold
// it. The claim's address goes with the texels, and tells a kernel whether its own file has them.
static inline textune_error textune_claim_constant(textune_stage* stage) {
  int device = 0;
  TEXTUNE_TRY(cudaGetDevice(&device));
  if (device >= textune_most_devices) return cudaErrorNotSupported;
  std::atomic<bool>* claim = &stage->method.texture.claims[device];
  if (claim->exchange(true)) return cudaErrorNotSupported;
  stage->textures.claim = claim;
  TEXTUNE_TRY(cudaMemcpyToSymbolAsync(stage->method.texture.claim_symbol, &claim, sizeof claim, 0,
                                      cudaMemcpyHostToDevice, 0));
  return cudaStreamSynchronize(0);
}

static inline textune_error textune_fill_constant(const textune_stage* stage, textune_pointer from,
                                                  textune_int64 bytes, textune_stream stream) {
  return cudaMemcpyToSymbolAsync(stage->method.texture.symbol, from, (size_t)bytes, 0,
                                 cudaMemcpyDeviceToDevice, stream);
}
#endif

static inline void textune_add_textures(const textune_stage* stage, textune_arguments* arguments) {
  const textune_binding* binding = &stage->binding;
  for (int plane = 0; plane < TEXTUNE_PLANES && binding->planes[plane]; ++plane) {
    textune_add(arguments, &binding->planes[plane], sizeof binding->planes[plane]);
  }
}

static inline textune_error textune_finish_creating(textune_image* image) {
  for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
    const textune_stage* stage = &image->stage[input];
    textune_view* view = &image->view[input];
    view->chosen = stage->binding;
#if TEXTUNE_HAS_CHOICE
    view->variant = image->choice.variant;
    view->plain = stage->binding;
    view->verdict = (const textune_verdict*)stage->verdict;
#endif
#if TEXTUNE_HAS_SPARES
    if (stage->method.has_spare) view->plain = image->stage[TEXTUNE_INPUTS + input].binding;
#endif
#if TEXTUNE_HAS_SYMBOLS
    view->claim = stage->textures.claim;
#endif
#if TEXTUNE_AS_WRITTEN
    image->texture[input].handle = TEXTUNE_FIRST_HANDLE + input;
    image->texture[input].view = *view;
#endif
  }
#ifdef TEXTUNE_VARIANT
  if (image->choice.variant != TEXTUNE_VARIANT) return cudaErrorNotSupported;
#endif
  return cudaSuccess;
}

// A refusal that a fallback makes good must not surface in your next cudaGetLastError.
static inline void textune_forget_error(void) { (void)cudaGetLastError(); }

// Frees all that textune_create made. Work that uses the image must have finished.
static inline void textune_destroy(textune_image* image) {
  for (int slot = 0; slot < TEXTUNE_SLOTS; ++slot) {
    textune_stage* stage = &image->stage[slot];
    const int is_surface = (stage->method.texture.flags & cudaArraySurfaceLoadStore) != 0;
    for (int plane = 0; plane < TEXTUNE_PLANES; ++plane) {
      const unsigned long long handle = stage->binding.planes[plane];
      if (handle) is_surface ? cudaDestroySurfaceObject(handle) : cudaDestroyTextureObject(handle);
      if (stage->textures.arrays[plane]) cudaFreeArray(stage->textures.arrays[plane]);
      if (stage->textures.mipmapped[plane])
        cudaFreeMipmappedArray(stage->textures.mipmapped[plane]);
    }
    const textune_buffer buffers[5] = {stage->chain, stage->copy, stage->level_table,
                                       stage->surveys, stage->verdict};
    for (int k = 0; k < 5; ++k) {
      if (buffers[k]) cudaFree(buffers[k]);
    }
#if TEXTUNE_HAS_SYMBOLS
    if (stage->textures.claim) stage->textures.claim->store(false);
#endif
  }
  memset(image, 0, sizeof *image);
}
