#include "space/expression.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "model/error.hpp"

namespace textune {
namespace {

constexpr std::size_t max_expression_bytes = 2000;

/// Refuses two slips that muparser would take and give another meaning: `a = b` and `a < b < c`.
void check_comparisons(std::string_view text) {
  // For each open bracket: whether a comparison has been seen since the last logical operator.
  std::vector<bool> compared{false};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    const bool before_equals = text.substr(i + 1).starts_with('=');
    if (letter == '(') compared.push_back(false);
    if (letter == ')' && compared.size() > 1) compared.pop_back();
    if (std::string_view("&|?:,").find(letter) != std::string::npos) compared.back() = false;
    if (letter == '=' && !before_equals) throw InputError("= assigns; write == to compare");
    if (letter == '<' || letter == '>' || letter == '=' || (letter == '!' && before_equals)) {
      if (compared.back()) throw InputError("comparisons don't chain; write a < b && b < c");
      compared.back() = true;
      if (before_equals) ++i;
    }
  }
}

std::string with_logical_symbols(std::string text) {
  for (const auto& [word, symbol] : {std::pair{" and ", " && "}, std::pair{" or ", " || "}}) {
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
      text.replace(at, std::string_view(word).size(), symbol);
    }
  }
  return text;
}

void define_operators(mu::Parser& parser) {
  parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  parser.DefineOprt(
      "%", +[](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
  parser.DefineInfixOprt(
      "!", +[](double a) { return a == 0 ? 1.0 : 0.0; });
  parser.DefineFun(
      "floor", +[](double a) { return std::floor(a); });
  parser.DefineFun(
      "ceil", +[](double a) { return std::ceil(a); });
}

}  // namespace

struct Expression::Compiled {
  mu::Parser parser;
  std::vector<std::string> variables;
  std::vector<double> values;
  std::mutex evaluating;
};

Expression::Expression(const std::string& text) : compiled_(std::make_shared<Compiled>()) {
  if (text.size() > max_expression_bytes) {
    throw InputError(fmt::format("it is over {} characters long; split it", max_expression_bytes));
  }
  // A string would reach parts of muparser that nothing here needs.
  if (std::ranges::any_of(text, [](char c) { return c == '"' || c < ' ' || c > '~'; })) {
    throw InputError("it holds a character that is no part of arithmetic; remove that");
  }
  const std::string symbols = with_logical_symbols(text);
  check_comparisons(symbols);
  mu::Parser& parser = compiled_->parser;
  try {
    define_operators(parser);
    parser.SetExpr(symbols);
    for (const auto& used : parser.GetUsedVar()) compiled_->variables.push_back(used.first);
    compiled_->values.resize(compiled_->variables.size());
    for (std::size_t i = 0; i < compiled_->values.size(); ++i) {
      parser.DefineVar(compiled_->variables[i], &compiled_->values[i]);
    }
    parser.Eval();
  } catch (const mu::Parser::exception_type& error) {
    throw InputError(error.GetMsg().substr(0, 100) + "; write it as in C");
  }
  if (parser.GetNumResults() != 1) throw InputError("a comma splits it; join conditions with &&");
}

const std::vector<std::string>& Expression::variables() const { return compiled_->variables; }

double Expression::evaluate(std::span<const double> values) const {
  const std::scoped_lock lock(compiled_->evaluating);
  std::ranges::copy(values, compiled_->values.begin());
  return compiled_->parser.Eval();
}

}  // namespace textune
