#pragma once

#include <cstdint>
#include <cstring>

// Compiles into textune the part of an emitted header that places levels in memory. The files under
// kernels/host/ are C, and expect an API to supply these types; src/setup supplies its functions.
namespace textune {

struct Buffer;
struct KernelSource;

namespace host {

using i64 = std::int64_t;
#include "kernels/host/descriptor.h"

using textune_int64 = i64;
using textune_level = Level;
using textune_descriptor = Descriptor;
using textune_pointer = const Buffer*;
using textune_buffer = const Buffer*;
using textune_kernel = const KernelSource*;
struct textune_texture_method {};
struct textune_textures {};
struct textune_binding {
  textune_descriptor descriptor;
  textune_pointer memory, upper_levels, level_table;
};

#include "kernels/host/stage.h"
// The functions need the types above.
#include "kernels/host/levels.h"

}  // namespace host
}  // namespace textune
