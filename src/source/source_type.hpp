#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/image.hpp"
#include "source/outline.hpp"

namespace textune {

struct SourceMember;

/// A declaration's type, seen through its typedefs and template arguments.
struct SourceType {
  /// An OpenCL image is a `texture` if it is read-only, and else a `surface`.
  enum class Kind { unknown, integer, floating, record, texture, surface, sampler, old_reference };
  enum class Space { none, global, local, constant };

  Kind kind = Kind::unknown;  ///< For a pointer, this is the kind of what it points to.
  int channel_bytes = 0;
  int channels = 1;
  bool is_signed = true;
  bool is_boolean = false;
  int pointers = 0;
  bool is_const = false;  ///< For a pointer, this says that what it points to is const.
  Space space = Space::none;
  bool is_array = false;
  std::optional<std::int64_t> elements = 1;  ///< The product of an array's sides, if that is known.
  int align_bytes = 0;                       ///< The alignment that an attribute asks for.
  std::optional<ImageType> image;            ///< The type of an OpenCL image.
  const OutlinedRecord* record = nullptr;
  std::vector<SourceMember> members;

  [[nodiscard]] bool is_number() const { return kind == Kind::integer || kind == Kind::floating; }
  /// Whether this is a record whose `members` are all of it, laid out by C's rules.
  [[nodiscard]] bool is_plain_record() const { return record != nullptr && record->is_plain; }
  /// The size of a number or a vector.
  [[nodiscard]] int element_bytes() const { return channel_bytes * channels; }
  /// The type of a number or vector as a spec names it, such as "f32x4" or "u64".
  [[nodiscard]] std::string spec_name() const;
  /// Whether this is a texture's handle, or a record with one in it at any depth.
  [[nodiscard]] bool holds_texture() const;
};

struct SourceMember {
  std::string name;
  SourceType type;
  const Declaration* declaration;
};

/// What the names of a template's parameters stand for. A name with neither is unknown.
struct TemplateArgument {
  SourceType type;
  std::optional<std::int64_t> value;
};
using TemplateArguments = std::map<std::string, TemplateArgument, std::less<>>;

/// Works out types and constants within one function or struct.
struct TypeScope {
  const Outline& outline;
  bool pads_triples = false;  ///< In OpenCL, a vector of three takes the room of four.
  TemplateArguments arguments;
  int depth = 0;

  [[nodiscard]] SourceType type_of(const Declaration& declaration) const;
  /// The type that the tokens name, such as `const float4*`.
  [[nodiscard]] SourceType type_named(TokenSpan tokens) const;
  [[nodiscard]] std::optional<std::int64_t> value_of(TokenSpan tokens) const;
  /// The scope within a template that is given these arguments.
  [[nodiscard]] TypeScope instance(const std::vector<Declaration>& parameters,
                                   const std::vector<TokenSpan>& given) const;
};

}  // namespace textune
