#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/names.hpp"

namespace textune {

/// A spec file, or one flag.
struct Origin {
  std::string name;
  std::filesystem::path folder;  ///< Where its relative paths start.
  bool is_flag = false;
  bool files_must_exist = true;  ///< False for a problem that comes from a results file.
  std::set<std::string> files;   ///< Those that `Field::file` has returned.
};

/// Where a value was written.
struct Place {
  std::shared_ptr<Origin> origin;
  std::string path;  ///< "image.extent"
};

/// A JSON value that knows where it was written. Each reader takes the spellings that people use,
/// and throws InputError with the file, the key, the value and the way out.
struct Field {
  enum class Kind : std::uint8_t { null, boolean, number, text, list, object, sweep, range };
  static constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

  Kind kind = Kind::null;
  double value = 0;             ///< Of a number or a boolean.
  std::string content;          ///< Of a text, or the digits of an integer that `value` rounds.
  std::string key;              ///< Within its object.
  std::vector<Field> children;  ///< Items, members in the order written, or a sweep's choices.
  std::shared_ptr<const Place> place;
  std::uint64_t combinations = 1;  ///< Of the sweeps in it.

  /// Throws InputError: "FILE: PATH: `why`". End `why` with "; " and the way out.
  [[noreturn]] void fail(std::string_view why) const;
  [[nodiscard]] std::string message(std::string_view why) const;
  /// For messages: `"text"`, `3`, `a list`.
  [[nodiscard]] std::string shown() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double lowest = -1e30, double highest = 1e30) const;
  [[nodiscard]] std::int64_t integer(std::int64_t lowest, std::int64_t highest = unbounded) const;
  [[nodiscard]] const std::string& text() const;
  /// A text that is a C identifier.
  [[nodiscard]] const std::string& identifier() const;
  /// The absolute path of a file or folder that exists. It becomes part of the spec's hash.
  [[nodiscard]] std::string file() const;

  /// The position in `names` of this text, in any letter case.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> names) const;
  template <class Enum>
  [[nodiscard]] Enum choice() const {
    constexpr auto names = names_of(Enum{});
    return static_cast<Enum>(one_of(names));
  }

  /// A list's items. Any other value is a list of one.
  [[nodiscard]] std::span<const Field> items() const;
  /// The same, and a text is split at the `separators`: 1024x768, or wrap,clamp.
  [[nodiscard]] std::vector<Field> parts(std::string_view separators) const;

  /// An object's members, for objects whose keys the user chooses.
  [[nodiscard]] std::span<const Field> members() const;
  /// Refuses any other key, with a suggestion, and two spellings of one key.
  void allow_keys(std::span<const std::string_view> keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const {
    allow_keys(std::span(keys.begin(), keys.size()));
  }
  /// The member, in any letter case. Null where it is absent or null.
  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] const Field& require(std::string_view name) const;
};

/// Parses JSON with comments. Refuses duplicate keys, and text past the limits on size and nesting.
/// `path` is the key that the text stands for, if it isn't a whole spec.
Field parse_fields(std::string_view text, const std::shared_ptr<Origin>& origin,
                   const std::string& path = "");

constexpr std::size_t max_spec_bytes = 16 << 20;

}  // namespace textune
