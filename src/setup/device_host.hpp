#pragma once

#include <cfloat>
#include <cmath>
#include <memory>
#include <vector>

#include "codegen/setup_kernels.hpp"
#include "setup/kernel_pool.hpp"

// The set-up code of an emitted header, compiled into textune. In a header it calls the CUDA
// runtime or OpenCL. Here it calls a Device, and a failure is an exception.
namespace textune::host {

/// A read or a write of a few bytes, which waits for the device's queue.
struct Exchange {
  const Buffer* buffer;
  Bytes bytes;
  bool is_read;
};
void carry_out(Device& device, Exchange& exchange);

/// Everything that the set-up code has made for one input.
struct Objects {
  Device& device;
  KernelPool& kernels;
  const Input& input;
  const StoragePlan& plan;
  std::vector<std::unique_ptr<Buffer>> buffers;
  std::vector<std::unique_ptr<Array>> arrays;
  /// They come after what they view, so that they are destroyed first.
  std::vector<std::unique_ptr<Texture>> textures;
  /// A queue that is being timed can't be waited for. So the first update records its exchanges,
  /// and later ones take their answers from here.
  std::vector<Exchange> exchanges;
  std::size_t next_exchange = 0;
};

struct textune_context {
  Objects* objects;
};
struct textune_arguments {
  int count;
  std::vector<Argument> list;
};
struct textune_stream {};
using textune_error = int;
constexpr textune_error TEXTUNE_SUCCESS = 0;
constexpr std::int64_t TEXTUNE_SURVEY_BLOCKS = most_survey_blocks;

BufferView view_of(const textune_texels& texels);

textune_error textune_allocate(const textune_context* context, textune_buffer* buffer,
                               textune_int64 bytes, const void* content);
textune_error textune_copy(const textune_context* context, textune_buffer to, textune_int64 offset,
                           textune_pointer from, textune_int64 bytes, textune_stream stream);
textune_error textune_read(const textune_context* context, void* to, textune_pointer from,
                           std::size_t bytes, textune_stream stream);
textune_error textune_write(const textune_context* context, textune_buffer to, const void* from,
                            std::size_t bytes, textune_stream stream);
textune_error textune_launch(const textune_context* context, textune_kernel kernel,
                             const textune_int64* grid, const int* block,
                             const textune_arguments* arguments, textune_stream stream);
textune_error textune_create_texture(const textune_context* context, textune_stage* stage,
                                     int plane, textune_texels texels);
textune_error textune_fill_array(const textune_context* context, textune_stage* stage, int level,
                                 int plane, textune_texels texels, textune_stream stream);
void textune_add(textune_arguments* arguments, const void* value, std::size_t size);
void textune_add_buffer(textune_arguments* arguments, const textune_buffer* handle);
/// The stage doesn't hold the textures here, so the caller adds them.
inline void textune_add_textures(const textune_stage* /*stage*/, textune_arguments* /*arguments*/) {
}

#define TEXTUNE_HAS_MIPS 1
#define TEXTUNE_HAS_COPIES 1
#define TEXTUNE_HAS_TEXTURES 1
#define TEXTUNE_HAS_ARRAYS 1
#define TEXTUNE_HAS_CHECKS 1
#define TEXTUNE_HAS_SURVEYS 1
#define TEXTUNE_HAS_SYMBOLS 0  // A Device fills constant memory when it launches a kernel.
// clang-format off
#include "kernels/host/verdict.h"
#include "kernels/host/setup.h"
#include "kernels/host/check.h"
#include "kernels/host/storage.h"
// clang-format on

}  // namespace textune::host
