// Checking that your data keeps the variant within the error that it was tuned for.

#if TEXTUNE_HAS_SURVEYS
// It describes finite values alone. `step` is the largest difference between two neighbours.
typedef struct {
  float lowest, highest, step;
} textune_survey;

static inline textune_error textune_survey_data(const textune_context* context,
                                                textune_stage* stage, textune_stream stream,
                                                textune_survey* whole) {
  textune_survey parts[TEXTUNE_SURVEY_BLOCKS];
  textune_int64 count = 0;
  for (int number = 0; number < stage->source.levels; ++number) {
    textune_setup setup =
        textune_setup_of(stage, number, stage->surveys, stage->given[number], &stage->input.dense);
    if (setup.blocks > TEXTUNE_SURVEY_BLOCKS) setup.blocks = TEXTUNE_SURVEY_BLOCKS;
    if (number == 0) count = setup.blocks;
    TEXTUNE_TRY(textune_run_setup(context, stage->method.survey[number > 0], &setup, stream));
  }
  TEXTUNE_TRY(
      textune_read(context, parts, stage->surveys, (size_t)count * sizeof parts[0], stream));
  *whole = parts[0];
  for (int i = 1; i < count; ++i) {
    whole->lowest = fminf(whole->lowest, parts[i].lowest);
    whole->highest = fmaxf(whole->highest, parts[i].highest);
    whole->step = fmaxf(whole->step, parts[i].step);
  }
  if (whole->lowest > whole->highest) whole->lowest = whole->highest = 0;  // No value is finite.
  return TEXTUNE_SUCCESS;
}

// Narrowed integers span the range that you gave, where that holds the data, or else the data's.
static inline void textune_set_range(textune_descriptor* descriptor, const textune_source* source,
                                     textune_survey data) {
  const int holds = source->lowest < source->highest && source->lowest <= data.lowest &&
                    data.highest <= source->highest;
  const float lowest = holds ? source->lowest : data.lowest;
  const float scale = (holds ? source->highest : data.highest) - lowest;
  descriptor->bias = lowest;
  descriptor->scale = scale >= FLT_MIN && scale <= FLT_MAX ? scale : 1.0f;
  descriptor->inverse_scale = 1.0f / descriptor->scale;
}

// The most that the texture unit's coarse weights and results do to a fetch of this data.
static inline double textune_filter_error(const textune_stage* stage, const textune_limit* limit,
                                          textune_survey data, double scale) {
  const textune_method* method = &stage->method;
  // A step may lead to the border. The corners of one fetch are a step apart along each axis.
  const double span = fmax((double)data.highest - data.lowest, (double)data.step);
  const double steps = fmin((double)stage->input.dimensions * data.step, span);
  const double bound = method->error_per_step * steps + method->error_per_span * span +
                       method->error_per_magnitude * fmaxf(-data.lowest, data.highest) +
                       method->error_per_scale * scale;
  return bound * fmax(limit->filter_share, bound <= limit->familiar_bound ? 0.0 : 1.0);
}
#endif

// Sets the storage's range for the data, and `*room` to the most that narrowing may change a texel
// by. That is negative where the filter alone may pass the limit.
static inline textune_error textune_measure_room(const textune_context* context,
                                                 textune_stage* stage, textune_stream stream,
                                                 float* room) {
  const textune_limit* limit = &stage->limit;
  double left = limit->max_error;
#if TEXTUNE_HAS_SURVEYS
  const int filters_coarsely = stage->method.checks_filter && !limit->exact_filter;
  if (stage->method.ranged || filters_coarsely) {
    textune_descriptor* descriptor = &stage->binding.descriptor;
    textune_survey data;
    TEXTUNE_TRY(textune_survey_data(context, stage, stream, &data));
    if (stage->method.ranged) textune_set_range(descriptor, &stage->source, data);
    if (filters_coarsely) left -= textune_filter_error(stage, limit, data, descriptor->scale);
  }
#else
  (void)context, (void)stream;
#endif
  *room = (float)(left / stage->method.error_gain);
  return TEXTUNE_SUCCESS;
}
