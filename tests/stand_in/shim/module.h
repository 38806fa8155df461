// Put before every source that the stand-in NVRTC compiles.
#pragma once

#include "arithmetic.h"
#include "textures.h"

// The linker marks both ends of the section that holds the __constant__ arrays.
extern "C" {
extern char __start_stand_in_constant[] __attribute__((weak));
extern char __stop_stand_in_constant[] __attribute__((weak));
long stand_in_constant_bytes() { return __stop_stand_in_constant - __start_stand_in_constant; }
}
