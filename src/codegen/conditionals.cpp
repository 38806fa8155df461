#include "codegen/conditionals.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "codegen/tokens.hpp"
#include "model/error.hpp"
#include "space/expression.hpp"

namespace textune {
namespace {

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return word;
}

const std::optional<Expression>& parsed_condition(const std::string& text) {
  thread_local std::map<std::string, std::optional<Expression>> parsed;
  const auto [place, is_new] = parsed.try_emplace(text);
  try {
    if (is_new) place->second.emplace(text);
  } catch (const InputError&) {
    // Such as defined(X): the compiler's business.
  }
  return place->second;
}

class Resolver {
 public:
  /// Takes one line, and returns what is left of it.
  std::optional<std::string> pass(std::string_view line) {
    std::string_view rest = line.substr(0, line.find("//"));
    const std::string_view directive = line.starts_with('#') ? take_word(rest) : "";
    if (directive.starts_with("#if")) {
      groups_.push_back({.taken = !emitting()});
      return branch(directive == "#if" ? decide(rest) : std::nullopt, line, std::string(line));
    }
    if (directive == "#elif")
      return branch(decide(rest), "#elif" + std::string(rest), "#if" + std::string(rest));
    if (directive == "#else") return branch(true, line, "");
    if (directive == "#endif") {
      const bool open = groups_.back().left_open;
      groups_.pop_back();
      return open ? std::optional<std::string>(line) : std::nullopt;
    }
    if (!emitting()) return std::nullopt;
    if (directive == "#define" || directive == "#undef") define(rest);
    return std::string(line);
  }

 private:
  struct Group {
    bool taken = false;      // An earlier branch is sure to be the one.
    bool active = false;     // This branch's lines are kept.
    bool left_open = false;  // Its `#if` is in the output.
  };

  [[nodiscard]] bool emitting() const { return groups_.empty() || groups_.back().active; }

  std::optional<std::string> branch(std::optional<bool> holds, std::string_view as_later,
                                    std::string as_first) {
    Group& group = groups_.back();
    group.active = !group.taken && holds.value_or(true);
    if (!group.active) return std::nullopt;
    group.taken = holds.has_value();
    if (group.taken) return group.left_open ? std::optional<std::string>("#else") : std::nullopt;
    return std::exchange(group.left_open, true) ? std::string(as_later) : std::move(as_first);
  }

  [[nodiscard]] std::optional<bool> decide(std::string_view condition) const {
    // An Expression divides as real numbers do, and takes ^ for a power.
    if (condition.find_first_of("/^") != std::string_view::npos) return std::nullopt;
    const auto& expression = parsed_condition(std::string(condition));
    if (!expression) return std::nullopt;
    std::vector<double> values;
    for (const std::string& name : expression->variables()) {
      const auto known = numbers_.find(name);
      if (known == numbers_.end()) return std::nullopt;
      values.push_back(known->second);
    }
    return expression->evaluate(values) != 0;
  }

  void define(std::string_view rest) {
    const std::string name(take_word(rest));
    const std::string value(take_word(rest));
    numbers_.erase(name);
    if (!take_word(rest).empty() || std::ranges::any_of(groups_, &Group::left_open)) return;
    int number = 0;
    const char* end = value.data() + value.size();
    if (!value.empty() && std::from_chars(value.data(), end, number).ptr == end) {
      numbers_[name] = number;
    } else if (numbers_.contains(value)) {
      numbers_[name] = numbers_[value];
    }
  }

  std::vector<Group> groups_;
  std::map<std::string, int> numbers_;
};

}  // namespace

std::string resolve_conditionals(std::string_view text) {
  Resolver resolver;
  std::string resolved;
  for (const std::string_view line : lines_of(text)) {
    if (const auto kept = resolver.pass(line)) resolved.append(*kept).push_back('\n');
  }
  return resolved;
}

}  // namespace textune
