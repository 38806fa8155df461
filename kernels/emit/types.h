// The host's side. Buffers, streams and errors are the API's own.

// Where your texels lie. Zero leaves a pitch dense, and `levels` as it was tuned.
typedef struct {
  textune_pointer data;
  int width, height;
  int slices;  // The depth or the layers. A cube has six.
  int levels;
  textune_int64 offset, row_pitch, slice_pitch;  // In bytes.
  textune_int64 texel_pitch, channel_pitch;      // For a source that was tuned with such strides.
  // Your own mip levels, from level 1 on, each dense. Null has them built.
  const textune_pointer* upper_levels;
  // The range that narrowed storage spans while it holds your data. Equal: the data's own.
  float lowest, highest;
} textune_source;

// How well the variant in use fits your device and sizes.
typedef enum {
  TEXTUNE_EXACT,
  TEXTUNE_OTHER_SIZE,
  TEXTUNE_OTHER_DEVICE,
  TEXTUNE_FALLBACK  // The variant doesn't suit this source or its data: global loads stand in.
} textune_match;

// A copy's arrangement: blocks of texels, and blocks along the axes in `order`, fastest first.
typedef struct {
  int piece_bytes, pieces, slices, unit_bytes;
  int block[3], order[3], row_multiple;
} textune_layout;

typedef enum {
  TEXTUNE_GLOBAL,
  TEXTUNE_CONSTANT,
  TEXTUNE_LINEAR,
  TEXTUNE_PITCHED,
  TEXTUNE_ARRAY
} textune_storage;

// What is the same for an input under every variant.
typedef struct {
  int channels, dimensions, has_slices, is_cube, normalized, has_levels;
  int period_factor[3], period_less[3];  // An address mode repeats after factor * size - less.
  textune_layout dense;
} textune_input;

// How one variant stores one input.
typedef struct {
  textune_storage storage;
  int copies, narrows, ranged, takes_memory, takes_upper_levels;
  int has_spare;         // The fallback is set up beside it, for what it can't serve.
  int alignment_bytes;   // Of the source.
  int setup_unit_bytes;  // The widest load that set-up kernels make of the source.
  int unit_bytes;        // The sampler's widest load.
  int texel_pitch;       // What the kernels assume of the source; 0 for nothing.
  int piece_pitch;       // Between the channels that separate fetches read from the source.
  textune_int64 most_units;
  textune_layout layout;
  textune_kernel downsample[2], survey[2], convert[2];  // From the source, and from a later level.
  int checks_filter;  // If so, these factors bound the error of the texture unit's filter.
  double error_per_step, error_per_span, error_per_magnitude, error_per_scale;
  double error_gain;  // The most that the filter multiplies an error in its texels by.
  textune_texture_method texture;
} textune_method;

// What one input's data is held to.
typedef struct {
  double max_error;
  // The filter's measured error was this share of its bound. That is relied on up to a bound of
  // `familiar_bound`, which is for data about as rough as the tuned data.
  double filter_share, familiar_bound;
} textune_limit;

// One result that was tuned.
typedef struct {
  const char* device;
  int architecture;  // Of an NVIDIA GPU, such as 90; -1 for another GPU, and 0 for a CPU.
  int variant;
  int block[3], outputs[3];
  textune_source sources[TEXTUNE_INPUTS];
  int levels[TEXTUNE_INPUTS];  // 31 stands for as many as the size allows.
  textune_limit limits[TEXTUNE_INPUTS];
  int exact_filter;  // The device's filter weights are floats.
#if TEXTUNE_HAS_PATTERN
  int output[3];
  textune_pattern pattern;
  float tile_map[12];
  int one_slice;  // The kernel has no z axis.
  int has_tile;
  double most_outputs;
  textune_kernel kernel;
  textune_kernel fixed_kernel;  // Has the sizes and the pattern compiled in.
#else
  TEXTUNE_OWN_PARAMETERS
#endif
} textune_choice;

// One input under one variant. Levels are held in bytes here, and in loads where a kernel gets
// them.
typedef struct {
  textune_source source;
  textune_input input;
  textune_method method;
  textune_level given[32], copied[32];
  textune_int64 source_bytes, chain_bytes, copy_bytes;
  textune_buffer chain, copy, level_table, surveys, verdict;
  int falls_back;  // The data of the last update doesn't suit the variant.
  textune_textures textures;
} textune_stage;

typedef struct {
#if TEXTUNE_CUDA
  textune_view view[TEXTUNE_INPUTS];  // What a kernel samples.
#endif
  textune_match match;
  double size_ratio;  // Your texels over those that were tuned.
  int block[3];       // The tuned launch shape,
  int outputs[3];     // and the outputs that a thread computed along each axis.
  textune_choice choice;

  // The rest is the header's own.
  textune_match match_of_choice;
#if TEXTUNE_HAS_PATTERN
  textune_pattern fields_as_tuned, fields_as_offered;
#endif
  // Slot i is input i, and slot TEXTUNE_INPUTS + i is its spare, where it has one.
  textune_stage stage[TEXTUNE_SLOTS];
  textune_binding binding[TEXTUNE_SLOTS];
  textune_context context;
} textune_image;

#define TEXTUNE_TRY(call)                           \
  do {                                              \
    const textune_error failure = (call);           \
    if (failure != TEXTUNE_SUCCESS) return failure; \
  } while (0)

static inline int textune_same_sizes(const textune_source* a, const textune_source* b) {
  return a->width == b->width && a->height == b->height && a->slices == b->slices;
}

typedef struct {
  const void* values[64];
  size_t sizes[64];
  int count;
} textune_arguments;

static inline void textune_add(textune_arguments* arguments, const void* value, size_t size) {
  arguments->values[arguments->count] = value;
  arguments->sizes[arguments->count++] = size;
}
