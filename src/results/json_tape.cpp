#include "results/json_tape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/error.hpp"

namespace textune {

/// Receives the parser's events.
class JsonTape::Builder {
 public:
  Builder(JsonTape& tape, std::string_view source, const RecordTaker& take)
      : tape_(tape), source_(source), take_(take) {}

  bool null() { return add(Kind::null, "null"); }
  bool boolean(bool value) { return add(Kind::boolean, value ? "true" : "false", value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add_whole(value); }
  bool number_unsigned(std::uint64_t value) { return add_whole(value); }
  bool number_float(double value, const std::string& text) {
    return add(Kind::number, text, value);
  }
  bool string(const std::string& text) { return add(Kind::string, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(const std::string& name) {
    tape_.characters_ += name;
    return true;
  }
  bool start_array(std::size_t /*length*/) { return open(Kind::array); }
  bool start_object(std::size_t /*length*/) { return open(Kind::object); }
  bool end_array() {
    tape_.nodes_[open_.back()].end = static_cast<std::uint32_t>(tape_.nodes_.size());
    open_.pop_back();
    return true;
  }
  bool end_object() {
    const std::size_t index = open_.back();
    end_array();
    const bool is_record = open_.size() == 2 && tape_.nodes_[open_[1]].kind == Kind::array;
    if (is_record && take_ && take_(Value(tape_, open_[1]).key(), Value(tape_, index))) {
      next_key_start_ = tape_.nodes_[index].key_start;
      tape_.characters_.resize(next_key_start_);
      tape_.nodes_.resize(index);
    }
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t position, const std::string& /*token*/,
                                const nlohmann::json::exception& /*error*/) const {
    if (source_.find_first_not_of(" \t\r\n") == std::string_view::npos)
      throw InputError("is empty");
    const auto line = 1 + std::ranges::count(source_.substr(0, position - 1), '\n');
    if (position > source_.size()) {
      throw InputError(fmt::format("is truncated: the JSON breaks off at line {}", line));
    }
    throw InputError(fmt::format("is not valid JSON at line {}", line));
  }

 private:
  static constexpr std::size_t max_depth = 64;
  static constexpr std::size_t max_values = 1 << 24;

  bool add(Kind kind, std::string_view text, double number = 0) {
    if (tape_.nodes_.size() == max_values) {
      throw InputError(fmt::format("has over {} values in one record", max_values));
    }
    const auto text_start = static_cast<std::uint32_t>(tape_.characters_.size());
    tape_.characters_ += text;
    const auto text_end = static_cast<std::uint32_t>(tape_.characters_.size());
    tape_.nodes_.push_back({number, next_key_start_, text_start, text_end,
                            static_cast<std::uint32_t>(tape_.nodes_.size() + 1), kind});
    next_key_start_ = text_end;
    return true;
  }
  template <class Integer>
  bool add_whole(Integer value) {
    const fmt::format_int digits(value);
    return add(Kind::number, {digits.data(), digits.size()}, static_cast<double>(value));
  }
  bool open(Kind kind) {
    if (open_.size() == max_depth)
      throw InputError(fmt::format("is nested over {} deep", max_depth));
    open_.push_back(tape_.nodes_.size());
    return add(kind, "");
  }

  JsonTape& tape_;
  std::string_view source_;
  const RecordTaker& take_;
  std::vector<std::size_t> open_;
  std::uint32_t next_key_start_ = 0;
};

JsonTape::JsonTape(std::string_view text, const RecordTaker& take) {
  Builder builder(*this, text, take);
  const auto* first = reinterpret_cast<const unsigned char*>(text.data());
  nlohmann::json::sax_parse(first, first + text.size(), &builder);
}

std::string_view JsonTape::Value::key() const {
  const Node& node = tape_->nodes_[index_];
  return {tape_->characters_.data() + node.key_start, node.text_start - node.key_start};
}

std::string_view JsonTape::Value::text() const {
  const Node& node = tape_->nodes_[index_];
  return {tape_->characters_.data() + node.text_start, node.text_end - node.text_start};
}

std::optional<JsonTape::Value> JsonTape::Value::find(std::string_view name) const {
  for (const Value member : *this) {
    if (member.key() == name && member.kind() != Kind::null) return member;
  }
  return std::nullopt;
}

void JsonTape::Value::print(std::string& line) const {
  const bool is_object = kind() == Kind::object;
  if (kind() == Kind::string) return append_json_quoted(line, text());
  if (!is_object && kind() != Kind::array) {
    line += text();
    return;
  }
  line += is_object ? '{' : '[';
  for (const Value member : *this) {
    if (member != begin()) line += ',';
    if (is_object) {
      append_json_quoted(line, member.key());
      line += ':';
    }
    member.print(line);
  }
  line += is_object ? '}' : ']';
}

}  // namespace textune
