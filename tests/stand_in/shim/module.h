// Put before every source that the stand-in NVRTC compiles.
#pragma once

#include "arithmetic.h"
#include "textures.h"

// These cost time in every compile, and textune's own kernels need none of them.
#ifdef STAND_IN_INTRINSICS
#include "intrinsics.h"
#include "warp.h"
#endif

#ifdef NDEBUG
#define assert(holds) ((void)0)
#else
#define assert(holds) ((holds) ? (void)0 : __builtin_trap())
#endif

struct stand_in_end_of_shim;
