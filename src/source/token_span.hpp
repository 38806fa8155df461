#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/preprocessor.hpp"

// Small steps over preprocessed tokens. None of them fails on text that is no valid program.
namespace textune {

using TokenSpan = std::span<const SourceToken>;

/// The text of token `i`, or "" where there is none, as before the first.
std::string_view text_at(TokenSpan tokens, std::size_t i);
bool is_name(std::string_view text);
bool is_among(std::string_view text, std::initializer_list<std::string_view> choices);
bool has_token(TokenSpan tokens, std::string_view text);
/// The tokens from `first` up to `last`, as far as they exist.
TokenSpan between(TokenSpan tokens, std::size_t first, std::size_t last);

/// The position of the bracket that closes the (, [ or { at `open`, or else the count of tokens.
std::size_t closing_bracket(TokenSpan tokens, std::size_t open);
/// The position of the > that closes the < at `open`, or nothing if that looks like a comparison.
std::optional<std::size_t> closing_angle(TokenSpan tokens, std::size_t open);
/// The position after token `i`, or after all the brackets or template arguments that it opens.
std::size_t after_group(TokenSpan tokens, std::size_t i);
/// The position of the first `text` outside brackets, or else the count of tokens.
std::size_t find_outside_brackets(TokenSpan tokens, std::string_view text);
/// The tokens within the brackets that open at `open`.
TokenSpan inside_brackets(TokenSpan tokens, std::size_t open);
/// Cuts a list at its commas. No tokens make no items.
std::vector<TokenSpan> list_items(TokenSpan tokens);
TokenSpan without_parentheses(TokenSpan tokens);

/// Whether the name, with the parentheses after it, says nothing of a type, as __align__(16).
bool is_attribute(std::string_view name);
/// The arguments of the first `name(…)`, or none.
std::vector<TokenSpan> arguments_of(TokenSpan tokens, std::string_view name);

/// The tokens as source text on one line.
std::string spelled(TokenSpan tokens);
/// The token's place as FILE:LINE.
std::string place_of(const SourceToken& token);

using NameValues = std::function<std::optional<std::int64_t>(const std::string& name)>;
/// Works out an integer constant expression, or returns nothing if it is beyond C's operators.
std::optional<std::int64_t> constant_value(TokenSpan tokens, const NameValues& value_of);

}  // namespace textune
