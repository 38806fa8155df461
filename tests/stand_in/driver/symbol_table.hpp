#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "stand_in/shim/interface.h"

namespace stand_in {

/// The kernels and variables of a module or a program, by their mangled names, static ones too.
struct SymbolTable {
  /// `elf` is the file that dlopen loaded as `library`.
  SymbolTable(std::string_view elf, void* library);

  struct Variable {
    std::span<std::byte> bytes;
    bool is_constant = false;  ///< Whether it was declared __constant__.
  };
  struct Entry {
    Kernel kernel;
    const void* description = nullptr;  ///< The address of the kernel's `stand_in_kernel`.
  };

  std::map<std::string, Variable> variables;  ///< These are the ones that can be written.
  std::map<std::string, Entry> kernels;
  std::size_t constant_bytes = 0;
};

}  // namespace stand_in
