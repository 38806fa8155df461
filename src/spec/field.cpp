#include "spec/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "model/error.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

std::string_view without_margins(std::string_view text) {
  const auto first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  text = without_margins(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<double> number_of(const Field& field) {
  if (field.kind == Field::Kind::number) return field.value;
  if (field.kind == Field::Kind::text) return number_in<double>(field.content);
  return std::nullopt;
}

}  // namespace

std::string Field::message(std::string_view why) const {
  if (place->path.empty()) return fmt::format("{}: {}", place->origin->name, why);
  return fmt::format("{}: {}: {}", place->origin->name, place->path, why);
}

void Field::fail(std::string_view why) const { throw InputError(message(why)); }

std::string Field::shown() const {
  switch (kind) {
    case Kind::null:
      return "null";
    case Kind::boolean:
      return value != 0 ? "true" : "false";
    case Kind::number:
      return content.empty() ? fmt::format("{}", value) : content;
    case Kind::text:
      return in_quotes(content);
    case Kind::list:
      return "a list";
    case Kind::object:
      return "an object";
    default:
      return "a sweep";
  }
}

bool Field::boolean() const {
  if (kind == Kind::boolean) return value != 0;
  if (kind == Kind::number && (value == 0 || value == 1)) return value != 0;
  if (kind == Kind::text) {
    const std::string word = folded(content);
    if (word == "true" || word == "cltrue") return true;
    if (word == "false" || word == "clfalse") return false;
  }
  fail(fmt::format("{} is not a boolean; write true or false", shown()));
}

double Field::number(double lowest, double highest) const {
  const auto given = number_of(*this);
  if (!given || !std::isfinite(*given)) {
    fail(fmt::format("{} is not a number; write one such as 0.5{}", shown(),
                     kind == Kind::list ? ", or {\"sweep\": [...]} for several" : ""));
  }
  if (*given < lowest) fail(fmt::format("{} is too small; the least is {}", shown(), lowest));
  if (*given > highest) fail(fmt::format("{} is too large; the limit is {}", shown(), highest));
  return *given + 0.0;  // Adding zero drops the sign of -0, which would give a second id.
}

std::int64_t Field::integer(std::int64_t lowest, std::int64_t highest) const {
  const auto given = number_of(*this);
  if (!given || *given != std::floor(*given)) {
    fail(fmt::format("{} is not a whole number; write one such as 16{}", shown(),
                     kind == Kind::list ? ", or {\"sweep\": [...]} for several" : ""));
  }
  auto whole = content.empty() ? std::nullopt : number_in<std::int64_t>(content);
  if (!whole && std::abs(*given) < 0x1p63) whole = static_cast<std::int64_t>(*given);
  if (whole ? *whole < lowest : *given < 0) {
    fail(fmt::format("{} is too small; the least is {}", shown(), lowest));
  }
  if (!whole || *whole > highest) {
    fail(fmt::format("{} is too large; the limit is {}", shown(), highest));
  }
  return *whole;
}

const std::string& Field::text() const {
  if (kind == Kind::text) return content;
  fail(fmt::format("{} is not a text; write one in double quotes{}", shown(),
                   kind == Kind::list ? ", or {\"sweep\": [...]} for several" : ""));
}

const std::string& Field::identifier() const {
  const std::string& name = text();
  const auto allowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  if (name.empty() || !std::ranges::all_of(name, allowed) || std::isdigit(name.front()) != 0) {
    fail(fmt::format("{} is not a C identifier; use letters, digits and _", shown()));
  }
  return name;
}

std::string Field::file() const {
  Origin& origin = *place->origin;
  if (text().empty() || content.find('\0') != std::string::npos) {
    fail(fmt::format("{} is not a file name; name a file, or leave the key out", shown()));
  }
  if (!origin.files_must_exist) return content;
  const std::filesystem::path path = std::filesystem::absolute(origin.folder / content);
  // Dots are dropped, but .. stays: through a link it doesn't undo the step before it.
  std::filesystem::path plain;
  for (const auto& step : path) {
    if (step != ".") plain /= step;
  }
  std::error_code error;
  if (!std::filesystem::exists(plain, error)) {
    std::string name = plain.string();
    std::ranges::replace(name, '\n', ' ');
    fail(fmt::format("can't find {}; a relative path starts from {}", name,
                     origin.is_flag ? "the current folder" : "the spec's folder"));
  }
  return *origin.files.insert(plain.string()).first;
}

std::size_t Field::one_of(std::span<const std::string_view> names) const {
  const std::string given = folded(text());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (folded(names[i]) == given) return i;
  }
  fail(fmt::format("unknown value {}; {}", shown(), suggestion(content, names)));
}

std::span<const Field> Field::items() const {
  return kind == Kind::list ? std::span(children) : std::span(this, 1);
}

std::vector<Field> Field::parts(std::string_view separators) const {
  if (kind != Kind::text) return {items().begin(), items().end()};
  constexpr std::size_t most_parts = 64;
  std::vector<Field> found;
  for (std::size_t start = 0; start <= content.size();) {
    if (found.size() == most_parts) fail(fmt::format("{} has too many parts; shorten it", shown()));
    const std::size_t end = std::min(content.find_first_of(separators, start), content.size());
    const auto part = without_margins(std::string_view(content).substr(start, end - start));
    found.push_back({.kind = Kind::text, .content = std::string(part), .place = place});
    start = end + 1;
  }
  return found;
}

std::span<const Field> Field::members() const {
  if (kind != Kind::object) {
    fail(fmt::format("{} is not an object; write {{\"key\": value, ...}}", shown()));
  }
  return children;
}

void Field::allow_keys(std::span<const std::string_view> keys) const {
  std::vector<bool> seen(keys.size());
  for (const Field& member : members()) {
    const auto known = std::ranges::find_if(
        keys, [&](std::string_view name) { return same_name(name, member.key); });
    if (known == keys.end()) member.fail("unknown key; " + suggestion(member.key, keys));
    if (seen[known - keys.begin()]) member.fail("duplicate key; keep one");
    seen[known - keys.begin()] = true;
  }
}

const Field* Field::find(std::string_view name) const {
  for (const Field& member : members()) {
    if (same_name(member.key, name)) return member.kind == Kind::null ? nullptr : &member;
  }
  return nullptr;
}

const Field& Field::require(std::string_view name) const {
  const Field* member = find(name);
  if (member == nullptr) fail(fmt::format("the key \"{}\" is missing; add it", name));
  return *member;
}

}  // namespace textune
