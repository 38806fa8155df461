// Launching.

#if TEXTUNE_HAS_PATTERN
static inline int textune_is_as_tuned(const textune_image* image, const int box[3],
                                      const textune_pattern* pattern) {
  const textune_source *given = &image->stage[0].source, *tuned = &image->choice.sources[0];
  return textune_same_sizes(given, tuned) && given->offset == tuned->offset &&
         given->row_pitch == tuned->row_pitch && given->slice_pitch == tuned->slice_pitch &&
         given->texel_pitch == tuned->texel_pitch && given->channel_pitch == tuned->channel_pitch &&
         memcmp(box, image->choice.output, 3 * sizeof(int)) == 0 &&
         memcmp(pattern, &image->fields_as_tuned, sizeof *pattern) == 0;
}

// Queues the kernel that was timed, for a dense output of this size. With `&image->choice.pattern`
// or null for `pattern`, it computes the tuned problem at these sizes. `table` is the pattern's
// own, or null where it reads none.
static inline textune_error textune_run(const textune_image* image, textune_buffer out, int width,
                                        int height, int slices, const textune_pattern* pattern,
                                        textune_pointer table, textune_stream stream) {
  const int falls_back = image->stage[0].falls_back;
  textune_choice choice = image->choice;
#if TEXTUNE_HAS_FALLBACK
  if (falls_back) textune_use_fallback(&choice);
#endif
  const int box[4] = {width, height, slices, 0};
  const double outputs = (double)width * height * slices;
  if (!out || width < 1 || height < 1 || slices < 1) return TEXTUNE_INVALID;
  if ((slices > 1 && choice.one_slice) || outputs > choice.most_outputs) return TEXTUNE_INVALID;
#if TEXTUNE_READS_TABLE
  if (!table) return TEXTUNE_INVALID;
#endif
#if TEXTUNE_HAS_PITCHES
  // The kernel indexes its table with 32 bits.
  if (outputs * TEXTUNE_NUMBERS_PER_OUTPUT > 2147483647.0) return TEXTUNE_INVALID;
#endif
  const textune_pattern fields = textune_pattern_to_run(image, pattern, box);
#if TEXTUNE_MOVES_TILE
  textune_move_tile(choice.tile_map, image, &fields);
#endif
  textune_int64 grid[3];
  for (int a = 0; a < 3; ++a)
    grid[a] = textune_ceil_div(box[a], (textune_int64)choice.block[a] * choice.outputs[a]);
  textune_arguments arguments;
  arguments.count = 0;
  textune_add_input(&image->stage[falls_back ? TEXTUNE_SLOTS - 1 : 0], &arguments);
  if (choice.has_tile) textune_add(&arguments, choice.tile_map, sizeof choice.tile_map);
  textune_add_buffer(&arguments, &out);
  textune_add(&arguments, box, sizeof box);
  textune_add(&arguments, &fields, sizeof fields);
  textune_add_buffer(&arguments, &table);
  const int fixed = choice.fixed_kernel && textune_is_as_tuned(image, box, &fields);
  return textune_launch(&image->context, fixed ? choice.fixed_kernel : choice.kernel, grid,
                        choice.block, &arguments, stream);
}
#endif
