#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "codegen/defines.hpp"

namespace textune {

/// What the generator must know about one back end's compiler.
struct Dialect {
  /// It names the dialect's own kernel files: prelude/NAME.h, sampling/texture_NAME.h,
  /// user/before_NAME.h and user/after_NAME.h.
  std::string_view name;
  std::string_view source_extension;
  /// Constant memory is an array that the program declares, and not a kernel's parameter.
  bool has_constant_symbols = false;
  /// The compiler makes use of the block's size. Otherwise one kernel serves every block shape.
  bool compiles_in_block_size = false;
  /// Threads can compile side by side. Where they can't, further processes do the compiling.
  bool compiles_in_parallel = false;
  /// A texture is a 64-bit value, which a kernel may copy, and keep in a struct.
  bool has_handles = false;
  /// A launch can give the kernel shared memory that is none of its parameters.
  bool has_dynamic_shared = false;
  /// Variants of a user's kernel may share a program. That is safe where the language has no
  /// overloads, so that a name which two of them define is an error.
  bool batches_user_kernels = false;
  bool pads_vectors = false;  ///< See LayoutRules.

  /// The text that comes first in a program with a user's kernel.
  std::string_view user_preamble;
  /// Whether the compiler knows this one of the user's options. -D and -I always go to it.
  bool (*takes_option)(std::string_view option) = nullptr;
  /// Declares an argument of kind `constant`, as an array or as a further parameter.
  std::string (*declare_constant)(std::string_view type, std::string_view name,
                                  std::int64_t count) = nullptr;
  /// Adapts the user's text to the files around it, and sets the macros that those need. Returns
  /// the name under which the kernel that is launched is defined there.
  std::string (*adapt_user_kernel)(std::string& text, const std::string& entry_name,
                                   Defines& defines) = nullptr;
};

}  // namespace textune
