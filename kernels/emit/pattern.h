// The pattern at your sizes.

// The fields for this output, as the tuned problem would have them with the image's source.
static inline textune_pattern textune_pattern_for(const textune_image* image, int width, int height,
                                                  int slices) {
  const textune_source* source = &image->stage[0].source;
  const int in[3] = {source->width, source->height, source->slices};
  const int out[3] = {width, height, slices};
  textune_pattern pattern = image->fields_as_tuned;
  if (!textune_same_sizes(source, &image->choice.sources[0]) ||
      memcmp(out, image->choice.output, sizeof out) != 0)
    textune_fit_pattern(&pattern, in, out);
  return pattern;
}

// Fits `choice.pattern` to the source. Each side of the output follows the source's where it did so
// when it was tuned.
static inline void textune_offer_pattern(textune_image* image) {
  const textune_source *source = &image->stage[0].source, *tuned = &image->choice.sources[0];
  const int* output = image->choice.output;
  image->fields_as_tuned = image->choice.pattern;
  image->choice.pattern = image->fields_as_offered =
      textune_pattern_for(image, output[0] == tuned->width ? source->width : output[0],
                          output[1] == tuned->height ? source->height : output[1],
                          output[2] == tuned->slices ? source->slices : output[2]);
}

// What `create` offered follows the output's size. What you have changed stays as it is.
static inline textune_pattern textune_pattern_to_run(const textune_image* image,
                                                     const textune_pattern* given,
                                                     const int box[3]) {
  const textune_pattern fitted = textune_pattern_for(image, box[0], box[1], box[2]);
  if (!given || memcmp(given, &image->fields_as_offered, sizeof *given) == 0) return fitted;
  textune_pattern own = *given;
#if TEXTUNE_HAS_PITCHES
  // The fields start with the table's three pitches.
  if (memcmp(given, &image->fields_as_offered, 3 * sizeof(int)) == 0)
    memcpy(&own, &fitted, 3 * sizeof(int));
#endif
  return own;
}

#if TEXTUNE_MAKES_TABLE
// Writes the table that `textune_run` reads for this output into host memory, for you to upload,
// and returns its count of floats. With a null `table` it only counts. `given` holds what the
// spec's file held, or is null where the spec named none; the count is 0 where that doesn't fit.
static inline size_t textune_make_table(const textune_image* image, int width, int height,
                                        int slices, const float* given, float* table) {
  const textune_source* source = &image->stage[0].source;
  const int in[3] = {source->width, source->height, source->slices};
  const int out[3] = {width, height, slices};
  if (width < 1 || height < 1 || slices < 1) return 0;
  const textune_pattern pattern = textune_pattern_for(image, width, height, slices);
  return textune_fit_table(table, given, &pattern, in, out);
}
#endif

#if TEXTUNE_MOVES_TILE
// A tile that stayed where it was tuned would miss every fetch.
static inline void textune_move_tile(float tile_map[12], const textune_image* image,
                                     const textune_pattern* pattern) {
  const textune_source *source = &image->stage[0].source, *tuned = &image->choice.sources[0];
  const int in[3] = {source->width, source->height, source->slices};
  const int was[3] = {tuned->width, tuned->height, tuned->slices};
  float now[12], then[12];
  memcpy(now, pattern, sizeof now);
  memcpy(then, &image->fields_as_tuned, sizeof then);
  for (int k = 0; k < 4 * TEXTUNE_AXES; ++k)
    tile_map[k] += (float)(now[k] / textune_unit(in[k / 4]) - then[k] / textune_unit(was[k / 4]));
}
#endif
