#pragma once

#include <compare>
#include <cstddef>
#include <utility>

#include "space/setting_table.hpp"

// Finds a row of the table of settings, and walks the rows that have members.
namespace textune {

/// These are the table's rows without their members, so that a plain loop can read them.
inline constexpr auto setting_rows = std::apply(
    [](const auto&... rows) { return std::to_array<SettingRow>({rows...}); }, setting_table);
constexpr std::size_t key_count = setting_rows.size();

/// A key is a row's position in the table. Code writes it as the row's path, such as
/// "image.extent", and a path that no row has does not compile.
class Key {
 public:
  consteval Key(const char* path) {
    while (setting_rows.at(index_).path != path) ++index_;
  }
  constexpr explicit Key(std::size_t index) : index_(index) {}

  [[nodiscard]] constexpr std::size_t index() const { return index_; }
  [[nodiscard]] constexpr const SettingRow& row() const { return setting_rows[index_]; }
  auto operator<=>(const Key&) const = default;

 private:
  std::size_t index_ = 0;
};

template <class Owner>
const Owner& defaults_of() {
  static const Owner plain;
  return plain;
}

/// Calls `visit(key, member)` for each member of `Owner` that has a row, in the table's order. The
/// loop is unrolled by the compiler, since a sweep runs it for each of millions of problems.
template <class Owner, std::size_t index = 0, class Visit>
void for_each_member(const Visit& visit) {
  if constexpr (index < key_count) {
    constexpr auto& row = std::get<index>(setting_table);
    if constexpr (requires(const Owner& owner) { owner.*row.member; }) {
      visit(Key(index), row.member);
    }
    for_each_member<Owner, index + 1>(visit);
  }
}

/// Calls `visit(key, value)` for each of those members that differs from its default.
template <class Owner, class Visit>
void for_each_changed(const Owner& owner, const Visit& visit) {
  const Owner& plain = defaults_of<Owner>();
  for_each_member<Owner>([&](Key key, auto member) {
    if (owner.*member != plain.*member) visit(key, owner.*member);
  });
}

}  // namespace textune
