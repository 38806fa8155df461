// Launching a set-up kernel, which reads one level and writes one.

typedef struct {
  textune_descriptor descriptor;
  textune_pointer from;
  textune_buffer to;
  textune_level level;
  textune_int64 blocks;
  int block[3];
  textune_buffer verdict;  // A kernel that narrows takes these two as well.
  float room;
} textune_setup;

// Reads level `from` of the source or the chain, and writes `level` of `to`.
static inline textune_setup textune_setup_of(const textune_stage* stage, int from,
                                             textune_buffer to, textune_level level,
                                             const textune_layout* layout) {
  textune_setup setup;
  memset(&setup, 0, sizeof setup);
  setup.descriptor = stage->binding.descriptor;
  setup.descriptor.base =
      textune_in_units(stage->given[from],
                       from == 0 ? stage->method.setup_unit_bytes : stage->input.dense.unit_bytes);
  setup.from = from == 0 ? stage->source.data : stage->chain;
  setup.to = to;
  setup.level = textune_in_units(level, layout->unit_bytes);
  setup.level.size[2] = (int)textune_ceil_div(level.size[2], layout->slices);
  setup.block[0] = level.size[1] == 1 ? 256 : 32;
  setup.block[1] = 256 / setup.block[0];
  setup.block[2] = 1;
  setup.blocks = textune_ceil_div(level.size[0], setup.block[0]) *
                 textune_ceil_div(level.size[1], setup.block[1]) * setup.level.size[2];
  return setup;
}

static inline textune_error textune_run_setup(const textune_context* context, textune_kernel kernel,
                                              const textune_setup* setup, textune_stream stream) {
  textune_arguments arguments;
  arguments.count = 0;
  textune_add(&arguments, &setup->descriptor, sizeof setup->descriptor);
  textune_add_buffer(&arguments, &setup->from);
  textune_add_buffer(&arguments, &setup->to);
  textune_add(&arguments, &setup->level, sizeof setup->level);
  if (setup->verdict) {
    textune_add_buffer(&arguments, &setup->verdict);
    textune_add(&arguments, &setup->room, sizeof setup->room);
  }
  const textune_int64 grid[3] = {setup->blocks, 1, 1};
  return textune_launch(context, kernel, grid, setup->block, &arguments, stream);
}
