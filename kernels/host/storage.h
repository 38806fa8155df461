// Creating one input's storage, and bringing it up to date with the source.

// The stage's levels must have been placed. The storage holds nothing until it is updated.
static inline textune_error textune_create_storage(const textune_context* context,
                                                   textune_stage* stage) {
  const textune_method* method = &stage->method;
  textune_binding* binding = &stage->binding;
  if (method->copies) TEXTUNE_TRY(textune_allocate(context, &stage->copy, stage->copy_bytes, NULL));
#if TEXTUNE_HAS_MIPS
  if (stage->input.has_levels) {
    textune_level levels[32];
    for (int number = 0; number < stage->source.levels; ++number)
      levels[number] = textune_sampled_level(stage, number);
    TEXTUNE_TRY(textune_allocate(context, &stage->level_table,
                                 stage->source.levels * sizeof levels[0], levels));
    TEXTUNE_TRY(textune_allocate(context, &stage->chain, stage->chain_bytes + 1, NULL));
  }
#endif
#if TEXTUNE_HAS_TEXTURES
  const int planes = method->storage < TEXTUNE_LINEAR    ? 0
                     : method->storage == TEXTUNE_LINEAR ? 1
                                                         : method->layout.pieces;
  for (int plane = 0; plane < planes; ++plane) {
    TEXTUNE_TRY(textune_create_texture(context, stage, plane, textune_texels_of(stage, 0, plane)));
  }
#endif
#if TEXTUNE_HAS_SURVEYS
  if (method->survey[0]) {
    TEXTUNE_TRY(textune_allocate(context, &stage->surveys,
                                 TEXTUNE_SURVEY_BLOCKS * sizeof(textune_survey), NULL));
  }
#endif
#if TEXTUNE_HAS_CHECKS
  if (method->narrows || method->checks_filter)
    TEXTUNE_TRY(textune_allocate(context, &stage->verdict, sizeof(textune_verdict), NULL));
#endif
#if TEXTUNE_HAS_SYMBOLS
  if (method->storage == TEXTUNE_CONSTANT) TEXTUNE_TRY(textune_claim_constant(stage));
#endif

  binding->descriptor.base = textune_sampled_level(stage, 0);
  binding->descriptor.levels = stage->source.levels;
  binding->descriptor.scale = binding->descriptor.inverse_scale = 1.0f;
  binding->memory =
      method->copies && method->storage != TEXTUNE_ARRAY ? stage->copy : stage->source.data;
  binding->upper_levels = stage->chain;
  binding->level_table = stage->level_table;
  return TEXTUNE_SUCCESS;
}

#if TEXTUNE_HAS_MIPS
static inline textune_error textune_build_levels(const textune_context* context,
                                                 textune_stage* stage, textune_stream stream) {
  for (int number = 1; number < stage->source.levels; ++number) {
    const textune_level* level = &stage->given[number];
    if (stage->source.upper_levels) {
      TEXTUNE_TRY(textune_copy(context, stage->chain, level->offset,
                               stage->source.upper_levels[number - 1],
                               level->stride[2] * level->size[2], stream));
    } else {
      const textune_setup setup =
          textune_setup_of(stage, number - 1, stage->chain, *level, &stage->input.dense);
      TEXTUNE_TRY(textune_run_setup(context, stage->method.downsample[number > 1], &setup, stream));
    }
  }
  return TEXTUNE_SUCCESS;
}
#endif

// Narrowing that changes a texel by more than `room` says so in the stage's verdict.
static inline textune_error textune_fill_storage(const textune_context* context,
                                                 textune_stage* stage, float room,
                                                 textune_stream stream) {
#if TEXTUNE_HAS_COPIES || TEXTUNE_HAS_ARRAYS || TEXTUNE_HAS_SYMBOLS
  const textune_method* method = &stage->method;
#endif
  (void)context, (void)stage, (void)room, (void)stream;
#if TEXTUNE_HAS_COPIES
  for (int number = 0; method->copies && number < stage->source.levels; ++number) {
    textune_level to = stage->copied[number];
    for (int a = 0; a < 2; ++a) to.size[a] = textune_pieces_along(&method->layout, a, to.size[a]);
    textune_setup setup = textune_setup_of(stage, number, stage->copy, to, &method->layout);
    if (method->narrows) setup.verdict = stage->verdict;
    setup.room = room;
    TEXTUNE_TRY(textune_run_setup(context, method->convert[number > 0], &setup, stream));
  }
#endif
#if TEXTUNE_HAS_ARRAYS
  for (int number = 0; method->storage == TEXTUNE_ARRAY && number < stage->source.levels;
       ++number) {
    for (int plane = 0; plane < method->layout.pieces; ++plane) {
      TEXTUNE_TRY(textune_fill_array(context, stage, number, plane,
                                     textune_texels_of(stage, number, plane), stream));
    }
  }
#endif
#if TEXTUNE_HAS_SYMBOLS
  if (method->storage == TEXTUNE_CONSTANT) {
    const textune_int64 bytes = method->copies ? stage->copy_bytes : stage->source_bytes;
    TEXTUNE_TRY(textune_fill_constant(stage, stage->binding.memory, bytes, stream));
  }
#endif
  return TEXTUNE_SUCCESS;
}

#if TEXTUNE_HAS_CHECKS
// Fills the storage if the data suits it. The verdict lies in device memory, so that views and
// kernel arguments from before this update follow it too.
static inline textune_error textune_fill_if_suited(const textune_context* context,
                                                   textune_stage* stage, textune_stream stream) {
  const textune_descriptor* descriptor = &stage->binding.descriptor;
  float room = 0;
  TEXTUNE_TRY(textune_measure_room(context, stage, stream, &room));
  textune_verdict verdict = {room < 0, descriptor->scale, descriptor->bias,
                             descriptor->inverse_scale};
  TEXTUNE_TRY(textune_write(context, stage->verdict, &verdict, sizeof verdict, stream));
  if (!verdict.falls_back) TEXTUNE_TRY(textune_fill_storage(context, stage, room, stream));
  if (stage->method.narrows)
    TEXTUNE_TRY(textune_read(context, &verdict, stage->verdict, sizeof verdict, stream));
  stage->falls_back = verdict.falls_back;
  return TEXTUNE_SUCCESS;
}
#endif

static inline textune_error textune_update_storage(const textune_context* context,
                                                   textune_stage* stage, textune_stream stream) {
#if TEXTUNE_HAS_MIPS
  TEXTUNE_TRY(textune_build_levels(context, stage, stream));
#endif
#if TEXTUNE_HAS_CHECKS
  if (stage->verdict) return textune_fill_if_suited(context, stage, stream);
#endif
  return textune_fill_storage(context, stage, 0, stream);
}

// Adds the arguments of the input's sampler.
static inline void textune_add_input(const textune_stage* stage, textune_arguments* arguments) {
  const textune_binding* binding = &stage->binding;
  const textune_method* method = &stage->method;
  textune_add(arguments, &binding->descriptor, sizeof binding->descriptor);
  if (method->takes_memory) textune_add_buffer(arguments, &binding->memory);
  if (method->takes_upper_levels) textune_add_buffer(arguments, &binding->upper_levels);
  if (binding->level_table) textune_add_buffer(arguments, &binding->level_table);
  textune_add_textures(stage, arguments);
}
