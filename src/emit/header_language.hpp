#pragma once

#include <span>
#include <string>
#include <vector>

#include "codegen/kernel_source.hpp"

namespace textune {

struct Emission;
struct EmittedVariant;

/// A back end's part of the emitted header. It also has the kernel files emit/NAME_usage.txt,
/// emit/NAME_types.h and emit/NAME_host.h, which are named after its dialect.
struct HeaderLanguage {
  const Dialect& dialect;
  /// A scope is a namespace. Otherwise it is a prefix, which starts with the header's name.
  bool has_namespaces = false;
  /// The user's kernel is compiled once, and takes a view that says which variant is in use.
  /// Otherwise it is built at run time, for the chosen variant alone.
  bool has_views = false;
  /// The kernel file, without its ".h", of any host functions that only this language has.
  std::string_view further_host_file;

  /// The definitions inside a scope. The text's parameter names are scoped with them.
  std::string (*enclose)(std::span<const Definition> definitions, const std::string& scope,
                         const KernelText& text);
  /// The full name of a kernel that `enclose` has put in a scope.
  std::string (*kernel_in)(const std::string& scope, const std::string& entry);
  /// The expression by which host code launches that kernel.
  std::string (*kernel_handle)(const std::string& name);
  /// A GPU's place among its vendor's generations, as the host code finds it out; or -1.
  int (*architecture_number)(const DeviceInfo& gpu);
  /// Assignments that fill `m.texture`, in the API's own terms, for one input of a variant.
  std::string (*api_settings)(const EmittedVariant& variant, std::size_t input);
  /// The header's whole body: the device code, and the given parts where each compiler sees them.
  std::string (*body)(const Emission& emission, const std::string& shared_structs,
                      const std::string& host_code);
  /// The text that times a kernel that is taken as written. It may change the source's options.
  std::string (*timed_program)(const Emission& emission, KernelSource& source);
};

}  // namespace textune
