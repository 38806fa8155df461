#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/json_text.hpp"

namespace textune {

/// Parsed JSON as one flat list of values in document order. Reading a large results file through
/// it takes less than half the time that a tree's allocations do.
class JsonTape {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  /// A view of one value, and the iterator over its siblings.
  class Value {
   public:
    Value(const JsonTape& tape, std::size_t index) : tape_(&tape), index_(index) {}

    [[nodiscard]] Kind kind() const { return tape_->nodes_[index_].kind; }
    [[nodiscard]] double number() const { return tape_->nodes_[index_].number; }
    [[nodiscard]] std::string_view key() const;  ///< Of an object's member.
    /// A string's contents, or how a number, a boolean or null is written.
    [[nodiscard]] std::string_view text() const;
    /// Nothing where there is no such member, or it is null.
    [[nodiscard]] std::optional<Value> find(std::string_view name) const;
    /// Appends the value as one line of JSON.
    void print(std::string& line) const;

    [[nodiscard]] Value begin() const { return {*tape_, index_ + 1}; }
    [[nodiscard]] Value end() const { return {*tape_, tape_->nodes_[index_].end}; }
    Value& operator++() { return *this = end(); }
    Value operator*() const { return *this; }
    bool operator==(const Value&) const = default;

   private:
    const JsonTape* tape_;
    std::size_t index_;
  };

  /// Offered each object in a list of the root object, with the list's key, as soon as it is
  /// complete. Where it returns true, the object is left off the tape.
  using RecordTaker = std::function<bool(std::string_view, Value)>;

  /// Throws InputError, whose message follows a file's name: "is truncated...".
  explicit JsonTape(std::string_view text, const RecordTaker& take = {});

  [[nodiscard]] Value root() const { return {*this, 0}; }

 private:
  class Builder;
  struct Node {
    double number = 0;
    std::uint32_t key_start = 0;  ///< In `characters_`, where the text follows the key.
    std::uint32_t text_start = 0;
    std::uint32_t text_end = 0;
    std::uint32_t end = 0;  ///< The index past its last descendant.
    Kind kind = Kind::null;
  };

  std::vector<Node> nodes_;
  std::string characters_;
};

}  // namespace textune
