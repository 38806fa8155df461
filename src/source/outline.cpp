#include "source/outline.hpp"

#include <algorithm>

namespace textune {
namespace {

bool is_record_keyword(std::string_view word) {
  return is_among(word, {"struct", "class", "union", "enum"});
}

bool is_attribute_at(TokenSpan tokens, std::size_t i) {
  return is_attribute(text_at(tokens, i)) && text_at(tokens, i + 1) == "(";
}

/// The position where the first declarator starts.
std::size_t end_of_specifiers(TokenSpan tokens) {
  bool has_type = false;
  std::size_t i = 0;
  while (i < tokens.size()) {
    const std::string& word = tokens[i].text;
    // A name such as `local` is a qualifier in one language, and free in the other.
    const bool ends = is_among(text_at(tokens, i + 1), {"", ",", "=", "["});
    if (is_attribute_at(tokens, i)) {
      has_type = has_type || word == "decltype";
      i = after_group(tokens, i + 1);
    } else if (word == "{" && has_token(tokens.first(i), "enum")) {
      return after_group(tokens, i);
    } else if (is_record_keyword(word) &&
               find_outside_brackets(tokens, "{") < find_outside_brackets(tokens, "=")) {
      has_type = true;
      i = after_group(tokens, find_outside_brackets(tokens, "{"));
    } else if (is_record_keyword(word) || word.starts_with('"') ||
               (is_qualifier(word) && !(has_type && ends && word[0] != '_' && word != "const"))) {
      ++i;
    } else if (is_type_keyword(word) || (is_name(word) && !has_type)) {
      has_type = true;
      i = text_at(tokens, i + 1) == "<" ? after_group(tokens, i + 1) : i + 1;
    } else if (word == "::") {
      has_type = false;
      ++i;
    } else {
      break;
    }
  }
  return std::min(i, tokens.size());
}

Declaration declaration_of(TokenSpan specifiers, TokenSpan rest) {
  const std::size_t equals = find_outside_brackets(rest, "=");
  const std::size_t end = std::min(equals, find_outside_brackets(rest, "{"));
  Declaration declaration{.specifiers = specifiers,
                          .declarator = rest.first(end),
                          .initialiser = between(rest, end + (end == equals ? 1 : 0), rest.size()),
                          .is_initialised = end < rest.size()};
  for (std::size_t i = 0; i < end && !is_among(rest[i].text, {"[", ":"}); ++i) {
    if (is_attribute_at(rest, i)) {
      i = closing_bracket(rest, i + 1);
    } else if (is_name(rest[i].text)) {
      const std::string& word = rest[i].text;
      if (!is_qualifier(word)) {
        declaration.name = word;
        if (is_among(text_at(rest, i + 1), {")", "("})) break;
      } else if (word[0] != '_' && !is_among(word, {"const", "restrict", "volatile", "RESTRICT"})) {
        declaration.name = word;
      }
    }
  }
  return declaration;
}

std::vector<Declaration> parameters_in(TokenSpan list) {
  std::vector<Declaration> parameters;
  if (list.size() == 1 && list[0].text == "void") return parameters;
  for (const TokenSpan item : list_items(list)) {
    if (item.empty()) continue;
    // In a template's head, `class T` declares T.
    const std::size_t end =
        is_among(item[0].text, {"class", "typename"}) && is_among(text_at(item, 2), {"", "="})
            ? 1
            : end_of_specifiers(item);
    parameters.push_back(declaration_of(item.first(end), item.subspan(end)));
    if (end == 0 && parameters.back().declarator.empty()) parameters.pop_back();
  }
  return parameters;
}

/// One declaration or definition, from its first token to its semicolon or closing brace.
struct Statement {
  TokenSpan tokens;
  std::size_t start = 0;  ///< Where the statement goes on after a template's head.
  std::size_t open = 0;   ///< Where a function's parameters open, or 0.
  std::size_t body = 0;   ///< Where a function's body opens, or 0.
  std::vector<Declaration> template_parameters;
};

Statement first_statement(TokenSpan tokens) {
  Statement statement;
  while (text_at(tokens, statement.start) == "template") {
    const auto close = closing_angle(tokens, statement.start + 1);
    if (!close) break;
    statement.template_parameters = parameters_in(between(tokens, statement.start + 2, *close));
    statement.start = *close + 1;
  }
  bool assigns = false;
  bool has_suffix = false;  // A constructor's initialisers, or a trailing return type.
  std::size_t i = statement.start;
  for (; i < tokens.size() && tokens[i].text != ";"; i = after_group(tokens, i)) {
    const std::string& word = tokens[i].text;
    const std::string_view before = text_at(tokens, i - 1);
    assigns = assigns || (word == "=" && before != "operator");
    if (assigns) continue;
    if (word == "(" && !has_suffix && !is_attribute(before)) statement.open = i;
    if (statement.open == 0) continue;
    has_suffix = has_suffix || (is_among(word, {":", "->"}) && before != "operator");
    const bool follows_head =
        is_among(before, {")", "}", "const", "noexcept", "override", "final"});
    if (word != "{") continue;
    if (follows_head || has_token(between(tokens, statement.open, i), "->")) {
      statement.body = i;
      i = closing_bracket(tokens, i);
      break;
    }
    if (!has_suffix) statement.open = 0;
  }
  statement.tokens = between(tokens, 0, i + 1);
  return statement;
}

class Outliner {
 public:
  Outline result;

  void read_scope(TokenSpan tokens, OutlinedRecord* owner) {
    constexpr int deepest = 64;
    if (++depth_ > deepest) tokens = {};
    while (!tokens.empty()) tokens = between(tokens, read_next(tokens, owner), tokens.size());
    --depth_;
  }

 private:
  /// Returns how many tokens it took.
  std::size_t read_next(TokenSpan tokens, OutlinedRecord* owner) {
    const std::string& first = tokens[0].text;
    if (is_among(first, {";", "}"}) || (first == "inline" && text_at(tokens, 1) == "namespace"))
      return 1;
    if (is_among(first, {"public", "private", "protected"}) && text_at(tokens, 1) == ":") return 2;
    std::size_t brace = first == "extern" ? 2 : 1;
    while (first == "namespace" && !is_among(text_at(tokens, brace), {"{", ";", ""})) ++brace;
    if (is_among(first, {"namespace", "extern"}) && text_at(tokens, brace) == "{") {
      const std::size_t outer = namespaces_.size();
      if (brace == 1) namespaces_.emplace_back();
      for (const SourceToken& token : between(tokens, 1, brace)) {
        if (is_name(token.text)) namespaces_.push_back(token.text);
      }
      read_scope(inside_brackets(tokens, brace), nullptr);
      namespaces_.resize(outer);
      return after_group(tokens, brace);
    }
    const Statement statement = first_statement(tokens);
    if (statement.open != 0 && first != "typedef" && first != "using") {
      add_function(statement, owner);
    } else {
      add_declarations(statement, owner);
    }
    return statement.tokens.size();
  }

  void add_function(const Statement& statement, OutlinedRecord* owner) {
    const TokenSpan tokens = statement.tokens;
    std::size_t name = statement.start;
    for (std::size_t i = name; i < statement.open; i = after_group(tokens, i)) {
      if (is_name(tokens[i].text)) name = i;
      if (tokens[i].text == "operator") break;
    }
    const TokenSpan list = inside_brackets(tokens, statement.open);
    if (owner != nullptr && (has_token(tokens.first(name), "virtual") || text_at(list, 0) == "*"))
      owner->is_plain = false;
    const OutlinedRecord* record = owner;
    if (text_at(tokens, name - 1) == "::") {
      const auto found = result.record_names.find(text_at(tokens, name - 2));
      if (found != result.record_names.end()) record = found->second;
    }
    result.functions.push_back(
        {.name = tokens[name].text,
         .namespaces = namespaces_,
         .owner = record,
         .is_template = statement.start > 0 || (record && !record->template_parameters.empty()),
         .template_parameters = statement.template_parameters,
         .parameters = parameters_in(list),
         .whole = tokens,
         .head = between(tokens, statement.start, name),
         .parameter_list = list,
         .body = statement.body == 0 ? TokenSpan() : tokens.subspan(statement.body)});
  }

  void add_enum(TokenSpan head, TokenSpan body) {
    if (is_name(head.back().text) && !has_token(head, ":"))
      result.plain_enums.insert(head.back().text);
    for (const TokenSpan item : list_items(body)) {
      if (text_at(item, 1) == "=")
        result.variables.emplace(item[0].text, declaration_of(head, item));
    }
  }

  void add_record(TokenSpan tokens, std::size_t brace, const Statement& statement) {
    const TokenSpan head = tokens.first(brace);
    if (has_token(head, "enum")) return add_enum(head, inside_brackets(tokens, brace));
    OutlinedRecord& record = result.records[&tokens[brace]];
    record = {.template_parameters = statement.template_parameters,
              .head = head,
              .tail = between(tokens, after_group(tokens, brace), tokens.size())};
    record.is_plain = !has_token(head, "union") && !has_token(head, ":") &&
                      !has_token(head, "packed") && !has_token(record.tail, "packed") &&
                      !has_token(head, "__packed__") && !has_token(record.tail, "__packed__") &&
                      !packs_;
    std::string name;
    for (std::size_t i = 0; i < brace && head[i].text != ":"; i = after_group(head, i)) {
      const std::string& word = head[i].text;
      if (is_record_keyword(word)) name.clear();
      if (is_name(word) && !is_record_keyword(word) && !is_attribute(word) && word != "final")
        name = word;
    }
    if (!name.empty()) result.record_names.emplace(name, &record);
    read_scope(inside_brackets(tokens, brace), &record);
  }

  void add_declarations(const Statement& statement, OutlinedRecord* owner) {
    const TokenSpan tokens =
        between(statement.tokens, statement.start, statement.tokens.size() - 1);
    if (tokens.empty() || is_among(tokens[0].text, {"friend", "namespace", "template"})) return;
    packs_ = packs_ || statement.tokens[0].pragmas.find("pack") != std::string::npos;
    if (tokens[0].text == "using") {
      if (text_at(tokens, 2) != "=" || statement.start > 0) return;
      for (const Declaration& alias : parameters_in(tokens.subspan(3)))
        result.typedefs.emplace(tokens[1].text, alias);
      return;
    }
    const std::size_t brace = find_outside_brackets(tokens, "{");
    const bool defines_record = brace < end_of_specifiers(tokens);
    if (defines_record) add_record(tokens, brace, statement);
    const std::vector<Declaration> declarations = declarations_in(tokens);
    const bool is_anonymous = defines_record && declarations.empty() &&
                              is_among(text_at(tokens, brace - 1), {"struct", "union"});
    if (owner != nullptr && is_anonymous) owner->is_plain = false;
    for (const Declaration& declaration : declarations) {
      if (has_token(between(declaration.specifiers, 0, brace), "typedef")) {
        result.typedefs.emplace(declaration.name, declaration);
      } else if (owner == nullptr || tokens[0].text == "static" || tokens[0].text == "constexpr") {
        result.variables.emplace(declaration.name, declaration);
      } else {
        owner->members.push_back(declaration);
        if (has_token(declaration.declarator, ":")) owner->is_plain = false;
      }
    }
  }

  std::vector<std::string> namespaces_;
  int depth_ = 0;
  bool packs_ = false;  ///< Whether a #pragma pack has been seen.
};

}  // namespace

bool is_qualifier(std::string_view word) {
  // clang-format off
  return is_among(word, {
      "const", "volatile", "restrict", "__restrict", "__restrict__", "static", "extern", "inline",
      "constexpr", "typedef", "typename", "mutable", "register", "__device__", "__constant__",
      "__shared__", "__managed__", "__grid_constant__", "__global", "global", "__local", "local",
      "__constant", "constant", "__private", "private", "__read_only", "read_only", "__write_only",
      "write_only", "__read_write", "read_write", "GLOBAL", "SHARED", "RESTRICT"});
  // clang-format on
}

bool is_type_keyword(std::string_view word) {
  return is_among(word, {"unsigned", "signed", "char", "short", "int", "long", "float", "double"});
}

bool OutlinedFunction::is_kernel() const {
  return std::ranges::any_of(head, [](const SourceToken& token) {
    return is_among(token.text, {"__global__", "__kernel", "kernel", "__kernel_exec", "KERNEL"});
  });
}

std::vector<const OutlinedFunction*> Outline::definitions_of(std::string_view name) const {
  std::vector<const OutlinedFunction*> found;
  for (const OutlinedFunction& function : functions) {
    if (function.name == name && !function.body.empty()) found.push_back(&function);
  }
  return found;
}

std::vector<Declaration> declarations_in(TokenSpan statement) {
  const std::size_t end = end_of_specifiers(statement);
  std::vector<Declaration> declarations;
  if (end == 0) return declarations;
  for (const TokenSpan item : list_items(statement.subspan(end))) {
    Declaration declaration = declaration_of(statement.first(end), item);
    if (!declaration.name.empty()) declarations.push_back(std::move(declaration));
  }
  return declarations;
}

Outline outline_of(TokenSpan tokens) {
  Outliner outliner;
  outliner.read_scope(tokens, nullptr);
  return std::move(outliner.result);
}

}  // namespace textune
