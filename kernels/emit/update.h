// Bringing the storage up to date with the source.

#if TEXTUNE_HAS_MIPS
static inline textune_error textune_build_levels(textune_image* image, int slot,
                                                 textune_stream stream) {
  const textune_stage* stage = &image->stage[slot];
  for (int number = 1; number < stage->source.levels; ++number) {
    const textune_level* level = &stage->given[number];
    if (stage->source.upper_levels) {
      TEXTUNE_TRY(textune_copy(stage->chain, level->offset, stage->source.upper_levels[number - 1],
                               level->stride[2] * level->size[2], stream));
    } else {
      const textune_setup setup =
          textune_setup_of(image, slot, number - 1, stage->chain, *level, &stage->input.dense);
      TEXTUNE_TRY(textune_run_setup(image, stage->method.downsample[number > 1], &setup, stream));
    }
  }
  return TEXTUNE_SUCCESS;
}
#endif

// Narrowing that changes a texel by more than `room` says so in the stage's verdict.
static inline textune_error textune_fill_storage(textune_image* image, int slot, float room,
                                                 textune_stream stream) {
#if TEXTUNE_HAS_COPIES || TEXTUNE_HAS_ARRAYS || (TEXTUNE_CUDA && TEXTUNE_HAS_CONSTANTS)
  const textune_stage* stage = &image->stage[slot];
  const textune_method* method = &stage->method;
#endif
  (void)image, (void)slot, (void)room, (void)stream;
#if TEXTUNE_HAS_COPIES
  for (int number = 0; method->copies && number < stage->source.levels; ++number) {
    textune_setup setup =
        textune_setup_of(image, slot, number, stage->copy, stage->copied[number], &method->layout);
    if (method->narrows) setup.verdict = stage->verdict;
    setup.room = room;
    TEXTUNE_TRY(textune_run_setup(image, method->convert[number > 0], &setup, stream));
  }
#endif
#if TEXTUNE_HAS_ARRAYS
  for (int number = 0; method->storage == TEXTUNE_ARRAY && number < stage->source.levels;
       ++number) {
    for (int plane = 0; plane < method->layout.pieces; ++plane) {
      TEXTUNE_TRY(textune_fill_array(image, slot, number, plane,
                                     textune_texels_of(stage, number, plane), stream));
    }
  }
#endif
#if TEXTUNE_CUDA && TEXTUNE_HAS_CONSTANTS
  if (method->storage == TEXTUNE_CONSTANT) {
    const textune_int64 bytes = method->copies ? stage->copy_bytes : stage->source_bytes;
    TEXTUNE_TRY(textune_fill_constant(stage, image->binding[slot].memory, bytes, stream));
  }
#endif
  return TEXTUNE_SUCCESS;
}

#if TEXTUNE_HAS_CHECKS
// Fills the storage if the data suits it. The verdict lies in device memory, so that views and
// kernel arguments from before this update follow it too.
static inline textune_error textune_fill_if_suited(textune_image* image, int input,
                                                   textune_stream stream) {
  textune_stage* stage = &image->stage[input];
  const textune_descriptor* descriptor = &image->binding[input].descriptor;
  float room = 0;
  TEXTUNE_TRY(textune_measure_room(image, input, stream, &room));
  textune_verdict verdict = {room < 0, descriptor->scale, descriptor->bias,
                             descriptor->inverse_scale};
  TEXTUNE_TRY(textune_write(stage->verdict, &verdict, sizeof verdict, stream));
  if (!verdict.falls_back) TEXTUNE_TRY(textune_fill_storage(image, input, room, stream));
  if (stage->method.narrows)
    TEXTUNE_TRY(textune_read(&verdict, stage->verdict, sizeof verdict, stream));
  stage->falls_back = verdict.falls_back;
  return TEXTUNE_SUCCESS;
}
#endif

static inline textune_error textune_update_stage(textune_image* image, int slot,
                                                 textune_stream stream) {
#if TEXTUNE_HAS_MIPS
  TEXTUNE_TRY(textune_build_levels(image, slot, stream));
#endif
#if TEXTUNE_HAS_CHECKS
  if (image->stage[slot].verdict) return textune_fill_if_suited(image, slot, stream);
#endif
  return textune_fill_storage(image, slot, 0, stream);
}

// Queues whatever the variant needs after you have changed the sources' texels: building mips,
// converting and copying. Where the variant's error depends on the data, it also checks the data,
// and waits for the stream to do so. While the data would break the limit, `image->match` is
// TEXTUNE_FALLBACK and plain global loads stand in.
static inline textune_error textune_update(textune_image* image, textune_stream stream) {
  int falls_back = 0;
  for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
    TEXTUNE_TRY(textune_update_stage(image, input, stream));
#if TEXTUNE_HAS_SPARES
    const textune_stage* stage = &image->stage[input];
    falls_back |= stage->falls_back;
    // The kernels of other source files can't see constant memory, and always need its spare.
    if (stage->method.has_spare && (stage->falls_back || stage->method.storage == TEXTUNE_CONSTANT))
      TEXTUNE_TRY(textune_update_stage(image, TEXTUNE_INPUTS + input, stream));
#endif
  }
  image->match = falls_back ? TEXTUNE_FALLBACK : image->match_of_choice;
#if TEXTUNE_CUDA
#ifdef TEXTUNE_VARIANT
  if (falls_back) return cudaErrorNotSupported;
#endif
#endif
  return TEXTUNE_SUCCESS;
}
