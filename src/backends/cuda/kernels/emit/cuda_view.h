// One input, as one variant's sampler takes it.
typedef struct {
  textune_descriptor descriptor;
  const void *memory, *upper_levels, *level_table;
  unsigned long long planes[TEXTUNE_PLANES];
} textune_binding;

// What a kernel needs to sample one input. Pass it by value. It stays good until `textune_destroy`.
typedef struct {
  textune_binding chosen;
#if TEXTUNE_HAS_CHOICE
  textune_binding plain;  // For the fallback's global loads.
  const textune_verdict* verdict;
  const void* claim;  // On constant memory.
  int variant;
#endif
#if TEXTUNE_SHAKEN
  unsigned shake[8];
#endif
} textune_view;

#if TEXTUNE_HAS_CHOICE
#ifdef TEXTUNE_VARIANT
#define TEXTUNE_VARIANT_OF(view) TEXTUNE_VARIANT
#define TEXTUNE_DATA_SUITS(view) true
#else
#define TEXTUNE_VARIANT_OF(view) view.variant
#define TEXTUNE_DATA_SUITS(view) !view.verdict->falls_back
#endif
#endif

#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177, 550  // Not every function or value is used.
#endif
