// Follows the user's source. An error here means that the spec doesn't fit their kernel.
#line 1 "kernel.entry and kernel.arguments"
TEXTUNE_KERNEL void TEXTUNE_WRAPPER(TEXTUNE_PARAMETERS) { TEXTUNE_ENTRY(TEXTUNE_ARGUMENTS); }
