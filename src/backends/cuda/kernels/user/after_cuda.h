// Follows the user's CUDA source. An error here means that the spec doesn't fit their kernel.
#line 1 "kernel.entry and kernel.arguments"
extern "C" __global__ void TEXTUNE_BOUNDS TEXTUNE_WRAPPER(TEXTUNE_PARAMETERS) {
  TEXTUNE_ENTRY(TEXTUNE_ARGUMENTS);
}
