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

/// The spec file or the command-line flag that values come from.
struct Origin {
  std::string name;
  std::filesystem::path folder;  ///< Relative paths start from this folder.
  bool is_flag = false;
  bool files_must_exist = true;  ///< This is false for a problem that comes from a results file.
  std::set<std::string> files;   ///< Every path that `Field::file` has returned.
};

/// Where a value was written.
struct Place {
  std::shared_ptr<Origin> origin;
  std::string path;  ///< The path of keys to the value, such as "image.extent".
};

/// A JSON value that knows where it was written. Each reader takes the spellings that people use,
/// and throws InputError with the file, the key, the value and the way out.
struct Field {
  enum class Kind : std::uint8_t { null, boolean, number, text, list, object, sweep, range };
  static constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

  Kind kind = Kind::null;
  double value = 0;  ///< The value of a number or a boolean.
  /// A text's characters, or the exact digits of an integer that `value` has to round.
  std::string content;
  std::string key;  ///< The value's key, if it is a member of an object.
  /// A list's items, an object's members in the order written, or a sweep's choices.
  std::vector<Field> children;
  std::shared_ptr<const Place> place;
  std::uint64_t combinations = 1;  ///< How many combinations the sweeps inside this value make.

  /// Throws InputError: "FILE: PATH: `why`". End `why` with "; " and the way out.
  [[noreturn]] void fail(std::string_view why) const;
  [[nodiscard]] std::string message(std::string_view why) const;
  /// The value as a message shows it: `"text"`, `3` or `a list`.
  [[nodiscard]] std::string shown() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double lowest = -1e30, double highest = 1e30) const;
  [[nodiscard]] std::int64_t integer(std::int64_t lowest, std::int64_t highest = unbounded) const;
  [[nodiscard]] const std::string& text() const;
  /// Reads a text that must be a C identifier.
  [[nodiscard]] const std::string& identifier() const;
  /// Reads the name of a file or folder that exists, and returns its absolute path. The file
  /// becomes part of the spec's hash.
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
  /// Like `items`, but it also splits a text at the `separators`, as in 1024x768 or wrap,clamp.
  [[nodiscard]] std::vector<Field> parts(std::string_view separators) const;

  /// An object's members, for objects whose keys the user chooses.
  [[nodiscard]] std::span<const Field> members() const;
  /// Refuses a key that is not among `keys`, and suggests one that is. It also refuses an object
  /// that has two spellings of one key.
  void allow_keys(std::span<const std::string_view> keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const {
    allow_keys(std::span(keys.begin(), keys.size()));
  }
  /// Finds a member by its key, in any letter case. Returns null if it is absent or a JSON null.
  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] const Field& require(std::string_view name) const;
};

/// Parses JSON with comments. Refuses duplicate keys, and text past the limits on size and nesting.
/// `path` is the key that the text stands for, if it isn't a whole spec.
Field parse_fields(std::string_view text, const std::shared_ptr<Origin>& origin,
                   const std::string& path = "");

constexpr std::size_t max_spec_bytes = 16 << 20;

}  // namespace textune
