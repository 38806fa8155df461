#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <set>

#include "model/checked_size.hpp"
#include "model/nd_array.hpp"

namespace textune {
namespace {

class NdTextReader {
 public:
  explicit NdTextReader(std::string_view text) : text_(text) {}

  NdArray array() {
    NdArray array;
    if (word() != "array") at_ = 0;
    while (take('[')) array.dimensions.push_back(dimension());
    if (array.dimensions.empty()) fail("\"[\"");
    if (!at_end()) array.element_bytes = element_bytes();
    if (!at_end()) fail("the end");
    return array;
  }

  /// The type is known only after `array` has been called.
  [[nodiscard]] std::optional<Scalar> element_type() const { return element_type_; }

 private:
  NdDimension dimension() {
    static const std::map<std::string, std::int64_t NdDimension::*> options{
        {"by", &NdDimension::granularity},        {"sb", &NdDimension::separation},
        {"separation", &NdDimension::separation}, {"gb", &NdDimension::grouping},
        {"grouping", &NdDimension::grouping},     {"groupedby", &NdDimension::grouping}};
    NdDimension dimension{.name = name(), .start_index = integer()};
    if (word() != "to") fail("\"to\"");
    dimension.end_index = integer();
    std::set<const std::int64_t*> given;
    while (!take(']')) {
      const auto option = options.find(word());
      if (option == options.end()) fail("by, sb, gb or \"]\"");
      std::int64_t& value = dimension.*option->second;
      if (!given.insert(&value).second) fail("each option only once");
      value = integer();
    }
    dimension.granularity = std::abs(dimension.granularity);
    return dimension;
  }

  std::int64_t element_bytes() {
    using enum Scalar;
    static const std::map<std::string, Scalar> types{
        {"char", i8},     {"uchar", u8},  {"int8", i8},    {"uint8", u8},    {"short", i16},
        {"ushort", u16},  {"int16", i16}, {"uint16", u16}, {"float16", f16}, {"long", i32},
        {"ulong", u32},   {"int32", i32}, {"uint32", u32}, {"float", f32},   {"float32", f32},
        {"float64", f64}, {"double", f64}};
    if (word() == "of") {
      const auto type = types.find(word());
      if (type == types.end()) fail("a type such as uint8, int16 or float32");
      element_type_ = type->second;
      return traits(type->second).bytes;
    }
    at_ = token_;
    const std::int64_t bytes = integer();
    if (bytes < 1) fail("an element size of 1 byte or more");
    return bytes;
  }

  // Single quotes spare the backslashes inside a JSON string.
  std::string name() {
    if (!take('"') && !take('\'')) fail("a name in quotes");
    const std::size_t close = text_.find(text_[token_], at_);
    if (close == std::string_view::npos) fail("a closing quote");
    std::string name(text_.substr(at_, close - at_));
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) fail("a closing quote");
    at_ = close + 1;
    return name;
  }

  std::int64_t integer() {
    take('+');
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(text_.data() + at_, text_.end(), value);
    if (error != std::errc()) fail("a whole number that fits 64 bits");
    at_ = static_cast<std::size_t>(stop - text_.data());
    if (text_.substr(at_).starts_with('.')) {
      at_ = std::min(text_.find_first_not_of('0', at_ + 1), text_.size());
      if (at_ < text_.size() && std::isdigit(current()) != 0) fail("a whole number");
    }
    return checked_size("image.layout", value, 1);
  }

  /// Reads a word, in lower case. Digits end a keyword, as in "by2", but belong to a type's name.
  std::string word() {
    std::string word;
    if (at_end()) return word;
    const auto belongs = [&] {
      return std::isalpha(current()) != 0 ||
             (std::isdigit(current()) != 0 &&
              (word.find("int") != std::string::npos || word.starts_with("float")));
    };
    for (; at_ < text_.size() && belongs(); ++at_) {
      word += static_cast<char>(std::tolower(current()));
    }
    return word;
  }

  bool take(char wanted) {
    if (at_end() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  /// Skips spaces up to the next token, and returns whether the text has ended.
  bool at_end() {
    while (at_ < text_.size() && std::isspace(current()) != 0) ++at_;
    token_ = at_;
    return at_ == text_.size();
  }

  [[nodiscard]] int current() const { return static_cast<unsigned char>(text_[at_]); }

  [[noreturn]] void fail(std::string_view wanted) const {
    std::string_view found = text_.substr(token_, 20);
    found = found.substr(0, found.find_first_of(" \t\r\n"));
    throw InputError(fmt::format(
        R"(image.layout: expected {} at character {}, found {}; write it as ["y" 0 to 479 sb 16]["x" 0 to 639] 4)",
        wanted, token_ + 1, found.empty() ? "the end" : fmt::format("'{}'", found)));
  }

  std::string_view text_;
  std::optional<Scalar> element_type_;
  std::size_t at_ = 0;
  std::size_t token_ = 0;  ///< Where the latest token began.
};

}  // namespace

NdArray parse_nd_array(std::string_view text) {
  NdArray array = NdTextReader(text).array();
  check_nd_array(array);
  return array;
}

std::optional<Scalar> nd_element_type(std::string_view text) {
  NdTextReader reader(text);
  reader.array();
  return reader.element_type();
}

std::string to_string(const NdArray& array) {
  std::string text;
  for (const NdDimension& dimension : array.dimensions) {
    const char quote = dimension.name.find('"') == std::string::npos ? '"' : '\'';
    text += fmt::format("[{0}{1}{0} {2} to {3}", quote, dimension.name, dimension.start_index,
                        dimension.end_index);
    if (dimension.granularity != 1) text += fmt::format(" by {}", dimension.granularity);
    if (dimension.separation != 0) text += fmt::format(" sb {}", dimension.separation);
    if (dimension.grouping != 0) text += fmt::format(" gb {}", dimension.grouping);
    text += ']';
  }
  if (array.element_bytes != 0) text += fmt::format(" {}", array.element_bytes);
  return text;
}

}  // namespace textune
