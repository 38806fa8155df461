// Choosing a variant, and setting it up.

// Whether the variant's kernels can read this source. The driver judges the textures.
static inline int textune_is_legal(const textune_stage* stage) {
  const textune_method* method = &stage->method;
  const textune_source* source = &stage->source;
  const textune_int64 alignment = (textune_int64)textune_address(source->data) | source->offset |
                                  source->texel_pitch | source->channel_pitch | source->row_pitch |
                                  source->slice_pitch;
  if (alignment % method->alignment_bytes != 0) return 0;
  if (method->texel_pitch != 0 && source->texel_pitch != method->texel_pitch) return 0;
  const int reads_copy = method->copies && method->storage != TEXTUNE_ARRAY;
  if ((reads_copy ? stage->copy_bytes : stage->source_bytes) / method->unit_bytes >
      method->most_units)
    return 0;
  if (method->storage < TEXTUNE_LINEAR || method->copies) return 1;
  const textune_texels texels = textune_texels_of(stage, 0, 0);
  if (texels.row_pitch <= 0 || texels.slice_pitch <= 0) return 0;
  return method->storage != TEXTUNE_ARRAY || texels.box[2] == 1 ||
         texels.slice_pitch % texels.row_pitch == 0;
}

static inline int textune_is_sane(const textune_source* source, const textune_input* input) {
  if (!source->data || source->width < 1 || source->height < 1 || source->slices < 1) return 0;
  if (source->width > 1 << 29 || source->height > 1 << 29 || source->slices > 1 << 29) return 0;
  if (input->is_cube && (source->width != source->height || source->slices % 6 != 0)) return 0;
  if ((input->dimensions == 1 && source->height > 1) || (!input->has_slices && source->slices > 1))
    return 0;
  const int strided = source->texel_pitch != 0 || source->row_pitch == 0;
  const textune_int64 pieces = textune_pieces_along(&input->dense, 0, source->width);
  return strided || llabs(source->row_pitch) >= pieces * input->dense.piece_bytes;
}

static inline textune_error textune_create_stage(textune_image* image, int slot, int variant,
                                                 const textune_source* source) {
  const int input = slot % TEXTUNE_INPUTS;
  textune_stage* stage = &image->stage[slot];
  stage->limit = image->choice.limits[input];
  stage->source = *source;
  stage->input = textune_input_of(input);
  stage->method = textune_method_of(variant, input);
  if (!textune_is_sane(source, &stage->input)) return TEXTUNE_INVALID;
  // Channels that lay apart when they were tuned have no dense pitch to default to.
  if (source->channel_pitch == 0 && image->choice.sources[input].channel_pitch != 0)
    return TEXTUNE_INVALID;
  if (source->levels <= 0 || !stage->input.has_levels)
    stage->source.levels = image->choice.levels[input];
  textune_place_levels(stage);
  // There is no encoder to build compressed levels with.
  if (stage->source.levels > 1 && stage->input.dense.piece_side > 1 && !source->upper_levels)
    return TEXTUNE_INVALID;
  if (!textune_is_legal(stage)) return TEXTUNE_INVALID;
  return textune_create_storage(&image->context, stage);
}

static inline double textune_texel_count(const textune_source* source) {
  return (double)source->width * source->height * source->slices;
}

// The nearest device comes first, then the nearest size.
static inline textune_error textune_choose(textune_image* image, const textune_source* sources,
                                           textune_stream stream) {
  char name[256] = "";
  int architecture = 0;
  TEXTUNE_TRY(textune_identify(image, stream, name, &architecture));
  double nearest = HUGE_VAL;
  for (int number = 0; number < TEXTUNE_CHOICES; ++number) {
    const textune_choice choice = textune_choice_of(number);
    const int same_device = strcmp(name, choice.device) == 0;
    int same_sizes = 1;
    for (int input = 0; input < TEXTUNE_INPUTS; ++input)
      same_sizes &= textune_same_sizes(&sources[input], &choice.sources[input]);
    const double ratio = textune_texel_count(sources) / textune_texel_count(choice.sources);
    const int apart = (architecture == 0) != (choice.architecture == 0)
                          ? 1000
                          : abs(architecture - choice.architecture);
    const double distance =
        (same_device ? 0 : 100 * (1 + apart)) + (same_sizes ? 0 : 1 + fabs(log(ratio)));
    if (number > 0 && !(distance < nearest)) continue;
    nearest = distance;
    image->choice = choice;
    image->size_ratio = ratio;
    image->match = !same_device ? TEXTUNE_OTHER_DEVICE
                   : same_sizes ? TEXTUNE_EXACT
                                : TEXTUNE_OTHER_SIZE;
    if (same_device) continue;
    // What was measured of one device's filter says nothing of another's.
    for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
      image->choice.limits[input].exact_filter = 0;
      image->choice.limits[input].familiar_bound = 0;
    }
  }
  return TEXTUNE_SUCCESS;
}

static inline textune_error textune_try_creating(textune_image* image,
                                                 const textune_source* sources,
                                                 textune_stream stream, int falls_back) {
  textune_source whole[TEXTUNE_INPUTS];
  for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
    whole[input] = sources[input];
    if (whole[input].height == 0) whole[input].height = 1;
    if (whole[input].slices == 0) whole[input].slices = 1;
  }
  TEXTUNE_TRY(textune_choose(image, whole, stream));
#if TEXTUNE_HAS_FALLBACK
  if (falls_back) {
    image->match = TEXTUNE_FALLBACK;
    textune_use_fallback(&image->choice);
  }
#else
  (void)falls_back;
#endif
  memcpy(image->block, image->choice.block, sizeof image->block);
  memcpy(image->outputs, image->choice.outputs, sizeof image->outputs);
  image->match_of_choice = image->match;
  for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
    TEXTUNE_TRY(textune_create_stage(image, input, image->choice.variant, &whole[input]));
#if TEXTUNE_HAS_SPARES
    if (image->stage[input].method.has_spare) {
      TEXTUNE_TRY(textune_create_stage(image, TEXTUNE_INPUTS + input, TEXTUNE_FALLBACK_VARIANT,
                                       &whole[input]));
    }
#endif
  }
#if TEXTUNE_HAS_PATTERN
  textune_offer_pattern(image);
#endif
  return textune_finish_creating(image);
}

// Chooses a variant for the device and for `sources`, one for each input, sets it up, and makes
// the first update. The sources' memory must outlive the image. After an error there is nothing
// to destroy.
static inline textune_error textune_create(textune_image* image, const textune_source* sources,
                                           textune_stream stream) {
  textune_error error = TEXTUNE_INVALID;
  memset(image, 0, sizeof *image);
#if TEXTUNE_HAS_FALLBACK
  const int attempts = 2;
#else
  const int attempts = 1;
#endif
  for (int falls_back = 0; falls_back < attempts && error != TEXTUNE_SUCCESS; ++falls_back) {
    error = textune_try_creating(image, sources, stream, falls_back);
    if (error == TEXTUNE_SUCCESS) error = textune_update(image, stream);
    if (error != TEXTUNE_SUCCESS) {
      textune_destroy(image);
      textune_forget_error();
    }
  }
  return error;
}
