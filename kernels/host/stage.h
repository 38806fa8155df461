// One input's storage. textune sets up what it times with this same code. Buffers, streams and
// errors are the API's own.

// Where your texels lie. Zero leaves a pitch dense, and `levels` as it was tuned.
typedef struct {
  textune_pointer data;
  int width, height;
  int slices;  // The depth or the layers. A cube has six.
  int levels;
  textune_int64 offset, row_pitch, slice_pitch;  // In bytes. Compressed rows are rows of blocks.
  textune_int64 texel_pitch, channel_pitch;      // For a source that was tuned with such strides.
  // Your own mip levels, from level 1 on, each dense. Null has them built, unless they are
  // compressed.
  const textune_pointer* upper_levels;
  // The range that narrowed storage spans while it holds your data. Equal: the data's own.
  float lowest, highest;
} textune_source;

// A copy's arrangement: blocks of texels, and blocks along the axes in `order`, fastest first.
typedef struct {
  int piece_bytes, pieces, slices, unit_bytes;
  int block[3], order[3], row_multiple;
  int piece_side;  // A piece holds this many texels along x and y: 4 if it is compressed, or
                   // else 1.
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
  // The address mode of an axis repeats after period_factor * size - period_shortfall texels.
  int period_factor[3], period_shortfall[3];
  // Where the source lies in tiles: the texels of a tile along each axis, and the bytes between
  // them.
  textune_int64 group[3], pitch_in_group[3];
  textune_layout dense;  // The layout of the levels after the first.
} textune_input;

// How one variant stores one input.
typedef struct {
  textune_storage storage;
  int copies;   // The source is converted into a buffer of the variant's own.
  int narrows;  // That copy has fewer bits than the source,
  int ranged;   // and its integers span the range of the data.
  int takes_memory, takes_upper_levels;  // The sampler has a parameter for each of these.
  int layers_along_y;                    // A texture has the layers of a 1D array as its rows.
  int has_spare;             // The fallback is set up beside it, for what it can't serve.
  int alignment_bytes;       // Of the source.
  int setup_unit_bytes;      // The widest load that set-up kernels make of the source.
  int unit_bytes;            // The sampler's widest load.
  int texel_pitch;           // What the kernels assume of the source; 0 for nothing.
  int piece_pitch;           // Between the channels that separate fetches read from the source.
  textune_int64 most_units;  // The most loads that the indices, or the storage, can span.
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
  int exact_filter;  // The device's filter weights are floats.
} textune_limit;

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
  textune_limit limit;
  textune_binding binding;  // What the sampler is given.
  textune_textures textures;
} textune_stage;

#define TEXTUNE_TRY(call)                           \
  do {                                              \
    const textune_error failure = (call);           \
    if (failure != TEXTUNE_SUCCESS) return failure; \
  } while (0)
