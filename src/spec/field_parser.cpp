#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "model/spelling.hpp"
#include "spec/field.hpp"

namespace textune {
namespace {

constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_values = 2'000'000;
constexpr std::size_t max_key_bytes = 200;

/// Builds Fields from the events of nlohmann's SAX parser.
class FieldBuilder {
 public:
  FieldBuilder(std::string_view text, std::shared_ptr<const Place> root)
      : text_(text), next_place_(std::move(root)) {}

  Field take() { return std::move(root_); }

  bool null() { return add({}); }
  bool boolean(bool value) { return add({Field::Kind::boolean, value ? 1.0 : 0.0}); }
  bool number_integer(std::int64_t value) { return add_integer(value); }
  bool number_unsigned(std::uint64_t value) { return add_integer(value); }
  bool number_float(double value, const std::string& digits) {
    return add({Field::Kind::number, value, std::abs(value) < 0x1p53 ? "" : digits.substr(0, 40)});
  }
  bool string(std::string& text) { return add({Field::Kind::text, 0, std::move(text)}); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Field::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Field::Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    const Field& object = *open_.back().field;
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    if (name.size() > max_key_bytes || std::ranges::any_of(name, is_control)) {
      object.fail(fmt::format("{} can't be a key; use a short name", in_quotes(name)));
    }
    // A sweep stands for the key that holds it, so messages leave the word out. A long path stops
    // growing, since every member holds a copy.
    next_place_ = object.place;
    const std::string& path = object.place->path;
    if (!same_name(name, "sweep") && path.size() <= max_key_bytes) {
      next_place_ = std::make_shared<const Place>(
          Place{object.place->origin, path.empty() ? name : path + "." + name});
    }
    if (!open_.back().keys.insert(name).second) {
      Field{.place = next_place_}.fail(fmt::format("duplicate key \"{}\"; keep one", name));
    }
    next_key_ = std::move(name);
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t position, const std::string& /*token*/,
                                const nlohmann::json::exception& error) {
    const std::string_view before = text_.substr(0, position > 0 ? position - 1 : 0);
    std::string why = error.what();
    const auto dash = why.find(" - ");
    why.erase(0, dash != std::string::npos ? dash + 3 : why.find("] ") + 2);
    why = why.substr(0, std::min<std::size_t>(why.find("; last read"), 100));
    throw InputError(
        fmt::format("{}: line {}: not JSON ({}); check the commas, quotes and brackets",
                    next_place_->origin->name, std::ranges::count(before, '\n') + 1, why));
  }

 private:
  struct Container {
    Field* field;
    std::set<std::string> keys;
  };

  template <class Integer>
  bool add_integer(Integer whole) {
    const auto value = static_cast<double>(whole);
    return add({Field::Kind::number, value, std::abs(value) < 1e15 ? "" : std::to_string(whole)});
  }

  bool add(Field field) {
    const bool is_item = !open_.empty() && open_.back().field->kind == Field::Kind::list;
    field.place = is_item ? open_.back().field->place : next_place_;
    if (!is_item) field.key = std::exchange(next_key_, {});
    if (++values_ > max_values) {
      field.fail(fmt::format("the spec has over {} values; sweep a range instead", max_values));
    }
    if (open_.empty()) {
      root_ = std::move(field);
    } else {
      open_.back().field->children.push_back(std::move(field));
    }
    return true;
  }

  bool open(Field::Kind kind) {
    if (open_.size() == max_nesting) {
      throw InputError(fmt::format("{}: nesting is deeper than the limit of {}; flatten the spec",
                                   next_place_->origin->name, max_nesting));
    }
    add({kind});
    open_.push_back({open_.empty() ? &root_ : &open_.back().field->children.back(), {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::shared_ptr<const Place> next_place_;
  std::string next_key_;
  Field root_;
  std::vector<Container> open_;
  std::size_t values_ = 0;
};

/// Python writes NaN and Infinity as bare words, which JSON lacks. They become texts.
std::string with_non_finite_quoted(std::string_view text) {
  std::string quoted;
  while (!text.empty()) {
    std::size_t length = std::max<std::size_t>(text.find_first_of("\"/NI-"), 1);
    if (text.starts_with("//")) length = text.find_first_of("\r\n");
    if (text.starts_with("/*")) length = std::min(text.find("*/", 2), text.size()) + 2;
    if (text.starts_with('"')) {
      length = 1;
      while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
      ++length;
    }
    std::string_view quote;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!text.starts_with(word)) continue;
      length = word.size();
      quote = "\"";
    }
    quoted.append(quote).append(text.substr(0, length)).append(quote);
    text.remove_prefix(std::min(length, text.size()));
  }
  return quoted;
}

}  // namespace

Field parse_fields(std::string_view text, const std::shared_ptr<Origin>& origin,
                   const std::string& path) {
  if (text.size() > max_spec_bytes) {
    throw InputError(
        fmt::format("{}: the spec is over the limit of {} MiB; sweep ranges, not lists",
                    origin->name, max_spec_bytes >> 20));
  }
  // The parser would take a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(
        fmt::format("{}: not JSON text; save the spec as UTF-8, or give a data file with --data",
                    origin->name));
  }
  const std::string json = with_non_finite_quoted(text);
  FieldBuilder builder(json, std::make_shared<const Place>(Place{origin, path}));
  nlohmann::json::sax_parse(json.begin(), json.end(), &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.take();
}

}  // namespace textune
