// What was tuned, and the image that you create from it.

// How well the variant in use fits your device and sizes.
typedef enum {
  TEXTUNE_EXACT,
  TEXTUNE_OTHER_SIZE,
  TEXTUNE_OTHER_DEVICE,
  TEXTUNE_FALLBACK  // The variant doesn't suit this source or its data: global loads stand in.
} textune_match;

// One result that was tuned.
typedef struct {
  const char* device;
  int architecture;  // Of an NVIDIA GPU, such as 90; -1 for another GPU, and 0 for a CPU.
  int variant;
  int block[3], outputs[3];
  textune_source sources[TEXTUNE_INPUTS];
  int levels[TEXTUNE_INPUTS];  // 31 stands for as many as the size allows.
  textune_limit limits[TEXTUNE_INPUTS];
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

typedef struct {
#if TEXTUNE_HAS_VIEWS
  textune_view view[TEXTUNE_INPUTS];  // What a kernel samples.
#if TEXTUNE_AS_WRITTEN
  textune_texture texture[TEXTUNE_INPUTS];  // What your kernel takes for a cudaTextureObject_t.
#endif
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
  textune_context context;
} textune_image;

static inline int textune_same_sizes(const textune_source* a, const textune_source* b) {
  return a->width == b->width && a->height == b->height && a->slices == b->slices;
}
