// Where each level lies, at the sizes that you give.

static inline textune_int64 textune_ceil_div(textune_int64 n, textune_int64 step) {
  return (n + step - 1) / step;
}

// A level's sizes, and the factors that spare the kernels a division.
static inline textune_level textune_sized_level(const textune_stage* stage, int number) {
  const int base[3] = {stage->source.width, stage->source.height, stage->source.slices};
  textune_level level;
  memset(&level, 0, sizeof level);
  level.number = number;
  for (int a = 0; a < 3; ++a) {
    const int halved = base[a] >> number > 0 ? base[a] >> number : 1;
    const int size = a < stage->input.dimensions ? halved : base[a];
    const double period =
        (double)stage->input.period_factor[a] * size - stage->input.period_shortfall[a];
    level.size[a] = size;
    level.to_texels[a] = (float)(stage->input.normalized ? size : (double)size / base[a]);
    level.inverse_size[a] = (float)(1.0 / size);
    level.inverse_period[a] = (float)(period > 1 ? 1 / period : 1);
  }
  return level;
}

// How many pieces hold `size` texels along an axis.
static inline int textune_pieces_along(const textune_layout* layout, int axis, int size) {
  return (int)textune_ceil_div(size, axis == 2 ? layout->slices : layout->piece_side);
}

// Places the level at `offset` in a copy, and returns where the next one may start.
static inline textune_int64 textune_arrange(textune_level* level, const textune_layout* layout,
                                            textune_int64 offset) {
  textune_int64 bytes =
      (textune_int64)layout->piece_bytes * layout->block[0] * layout->block[1] * layout->block[2];
  for (int k = 0; k < 3; ++k) {
    const int a = layout->order[k];
    const int multiple = a == 0 ? layout->row_multiple : 1;
    const textune_int64 size = textune_pieces_along(layout, a, level->size[a]);
    level->stride[a] = bytes;
    bytes *= textune_ceil_div(textune_ceil_div(size, layout->block[a]), multiple) * multiple;
  }
  level->offset = offset;
  level->piece_stride = textune_ceil_div(bytes, 512) * 512;  // A texture must start on this.
  return offset + level->piece_stride * layout->pieces;
}

static inline textune_level textune_in_units(textune_level level, int unit_bytes) {
  level.offset /= unit_bytes;
  level.piece_stride /= unit_bytes;
  for (int a = 0; a < 3; ++a) level.stride[a] /= unit_bytes;
  return level;
}

// The bytes from the start of the source's buffer to the end of its last texel.
static inline textune_int64 textune_end_of_source(const textune_stage* stage) {
  const textune_input* input = &stage->input;
  const textune_level* base = &stage->given[0];
  const textune_int64 channel_pitch = stage->source.channel_pitch;
  textune_int64 end =
      base->offset + input->dense.piece_bytes / (channel_pitch ? input->channels : 1);
  if (channel_pitch > 0) end += (input->channels - 1) * channel_pitch;
  for (int a = 0; a < 3; ++a) {
    const textune_int64 group = input->group[a] > 0 ? input->group[a] : 1;
    const int last = textune_pieces_along(&input->dense, a, base->size[a]) - 1;
    if (base->stride[a] > 0) end += last / group * base->stride[a];
    if (input->pitch_in_group[a] > 0) end += (group - 1) * input->pitch_in_group[a];
  }
  return end;
}

// Fills in the source's defaults, and places every level.
static inline void textune_place_levels(textune_stage* stage) {
  textune_source* source = &stage->source;
  const textune_layout* dense = &stage->input.dense;
  if (source->texel_pitch == 0) source->texel_pitch = dense->piece_bytes;
  if (source->row_pitch == 0)
    source->row_pitch = source->texel_pitch * textune_pieces_along(dense, 0, source->width);
  if (source->slice_pitch == 0)
    source->slice_pitch = source->row_pitch * textune_pieces_along(dense, 1, source->height);
  int longest = source->width > source->height ? source->width : source->height;
  if (stage->input.dimensions == 3 && source->slices > longest) longest = source->slices;
  while (source->levels > 31 || longest >> (source->levels - 1) == 0) --source->levels;

  stage->chain_bytes = stage->copy_bytes = 0;
  for (int number = 0; number < source->levels; ++number) {
    stage->given[number] = stage->copied[number] = textune_sized_level(stage, number);
    if (number > 0)
      stage->chain_bytes =
          textune_arrange(&stage->given[number], &stage->input.dense, stage->chain_bytes);
    stage->copy_bytes =
        textune_arrange(&stage->copied[number], &stage->method.layout, stage->copy_bytes);
  }
  textune_level* base = &stage->given[0];
  base->offset = source->offset;
  base->piece_stride =
      stage->method.piece_pitch != 0 ? stage->method.piece_pitch : source->channel_pitch;
  base->stride[0] = source->texel_pitch;
  base->stride[1] = source->row_pitch;
  base->stride[2] = source->slice_pitch;
  stage->source_bytes = textune_end_of_source(stage);
}

// One plane of one level, as a texture or an array's copy sees it.
typedef struct {
  textune_pointer data;
  textune_int64 offset, bytes, row_pitch, slice_pitch;
  int box[3];
} textune_texels;

static inline textune_texels textune_texels_of(const textune_stage* stage, int number, int plane) {
  const textune_method* method = &stage->method;
  const textune_level* level = method->copies ? &stage->copied[number] : &stage->given[number];
  const int along_y = method->layers_along_y;
  const int slices = (int)textune_ceil_div(level->size[2], method->layout.slices);
  textune_texels texels;
  texels.data = method->copies ? stage->copy : number == 0 ? stage->source.data : stage->chain;
  texels.offset = level->offset + plane * level->piece_stride;
  texels.bytes = (method->copies ? stage->copy_bytes : stage->source_bytes) - texels.offset;
  texels.row_pitch = level->stride[along_y ? 2 : 1];
  texels.slice_pitch = level->stride[2];
  texels.box[0] = level->size[0];
  texels.box[1] = along_y ? slices : level->size[1];
  texels.box[2] = along_y ? 1 : slices;
  return texels;
}

// The level as the sampler's kernels take it.
static inline textune_level textune_sampled_level(const textune_stage* stage, int number) {
  const textune_method* method = &stage->method;
  const int reads_copy = method->copies && method->storage != TEXTUNE_ARRAY;
  textune_level level = reads_copy ? stage->copied[number] : stage->given[number];
  if (method->storage == TEXTUNE_LINEAR && !reads_copy) level.offset = 0;  // It is bound there.
  return textune_in_units(level, method->unit_bytes);
}
