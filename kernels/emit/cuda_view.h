// What a kernel needs to sample one input. Pass it by value.
typedef struct {
  textune_descriptor descriptor;
  const void *memory, *upper_levels, *level_table;
  unsigned long long planes[TEXTUNE_PLANES];
  int variant;
} textune_view;

#ifdef TEXTUNE_VARIANT
#define TEXTUNE_VARIANT_OF(view) TEXTUNE_VARIANT
#else
#define TEXTUNE_VARIANT_OF(view) view.variant
#endif

#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177, 550  // Not every function or value is used.
#endif
