// Follows the user's OpenCL source, and never runs. OpenCL would take an int's bits for a float
// without a word, so the compiler is made to check the spec's arguments against the kernel's.
#pragma clang diagnostic error "-Wfloat-conversion"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Wimplicit-int-float-conversion"
#pragma clang diagnostic error "-Wincompatible-pointer-types"
#pragma clang diagnostic error "-Wint-conversion"
#if !TEXTUNE_HAS_OPAQUE
#line 1 "kernel.entry and kernel.arguments"
static inline void textune_check(TEXTUNE_PARAMETERS CONSTANTS) { TEXTUNE_ENTRY(TEXTUNE_ARGUMENTS); }
#endif
