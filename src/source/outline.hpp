#pragma once

#include <map>
#include <string>
#include <vector>

#include "source/token_span.hpp"

// An outline says what a file declares, without understanding its statements. What it can't follow
// it leaves out, so its users must take silence for "unknown".
namespace textune {

/// A variable, parameter, member or typedef. In `const float *a, b[4] = {}`, both have the
/// specifiers `const float`, and their declarators are `*a` and `b[4]`.
struct Declaration {
  std::string name;
  TokenSpan specifiers;
  TokenSpan declarator;
  TokenSpan initialiser;
  bool is_initialised = false;

  [[nodiscard]] const SourceToken& place() const {
    return declarator.empty() ? specifiers.front() : declarator.back();
  }
};

struct OutlinedRecord {
  std::vector<Declaration> template_parameters;
  std::vector<Declaration> members;
  TokenSpan head;  ///< The tokens before the opening brace.
  TokenSpan tail;  ///< The attributes after the closing brace.
  /// Whether members follow each other by C's rules. They don't in a union, or beside a base class.
  bool is_plain = true;
};

struct OutlinedFunction {
  std::string name;
  std::vector<std::string> namespaces;
  const OutlinedRecord* owner = nullptr;  ///< The struct of which the function is a method.
  bool is_template = false;
  std::vector<Declaration> template_parameters;
  std::vector<Declaration> parameters;
  TokenSpan whole;
  TokenSpan head;            ///< The tokens before the name.
  TokenSpan parameter_list;  ///< The tokens between the parentheses.
  TokenSpan body;            ///< The body with its braces. It is empty for a declaration.

  [[nodiscard]] bool is_kernel() const;
};

/// Names are looked up without their namespaces.
struct Outline {
  std::vector<OutlinedFunction> functions;
  std::multimap<std::string, Declaration, std::less<>> variables;
  std::multimap<std::string, Declaration, std::less<>> typedefs;
  /// Each struct, by its opening brace.
  std::map<const SourceToken*, OutlinedRecord> records;
  std::multimap<std::string, const OutlinedRecord*, std::less<>> record_names;
  std::set<std::string, std::less<>> plain_enums;  ///< The enums that are stored as an int.

  [[nodiscard]] std::vector<const OutlinedFunction*> definitions_of(std::string_view name) const;
};

Outline outline_of(TokenSpan tokens);

/// Reads a statement, without its semicolon, that declares variables.
std::vector<Declaration> declarations_in(TokenSpan statement);

/// Whether the word qualifies a declaration without naming its type, as `const` and `__global` do.
bool is_qualifier(std::string_view word);
/// Whether the word is part of the name of one of C's own types, as `unsigned` and `long` are.
bool is_type_keyword(std::string_view word);

}  // namespace textune
