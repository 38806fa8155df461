#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "source/source_type.hpp"

namespace textune {

/// Where a value comes from: a parameter of the entry, a variable in device memory, a member of
/// one of those, or a sampler constant.
struct ValueOrigin {
  std::string path;  ///< The path is such as "view.volume". It has no subscripts.
  SourceType type;
  const SourceToken* declared = nullptr;
  bool is_in_memory = false;
  /// Where the value was held in a plain integer, if it was.
  const SourceToken* as_integer = nullptr;
  std::optional<std::int64_t> sampler_bits;
};
using ValueOrigins = std::vector<ValueOrigin>;

/// Follows values through the variables of one function.
class HandleTrace {
 public:
  explicit HandleTrace(TypeScope scope) : types(std::move(scope)) {}

  TypeScope types;

  void open_block() { blocks_.emplace_back(); }
  void close_block();
  /// Declares a parameter or a local variable, which starts with these values.
  void declare(const Declaration& variable, ValueOrigins values);
  void declare(const std::string& name, ValueOrigins values);
  void assign(const std::string& name, TokenSpan expression);
  [[nodiscard]] bool is_local(const std::string& name) const;

  /// There are none if the expression is more than names, members, subscripts, casts and `?:`.
  [[nodiscard]] ValueOrigins origins_of(TokenSpan expression) const;

 private:
  [[nodiscard]] ValueOrigins origins_named(const std::string& name) const;

  std::vector<std::map<std::string, ValueOrigins>> blocks_{1};
};

/// Whether a variable at file scope lies in the device's memory, and not in the host's.
bool is_on_device(const Declaration& variable);

}  // namespace textune
