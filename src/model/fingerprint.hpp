#pragma once

#include <bit>
#include <cstdint>
#include <iterator>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

namespace textune {

/// A 64-bit hash of a run of values. Unlike std::hash it is the same in every build, so that ids
/// and files may hold it.
class Fingerprint {
 public:
  template <class... Values>
  Fingerprint& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  /// Mixes one word in with the finaliser of SplitMix64.
  void mix(std::uint64_t word) {
    std::uint64_t bits = (state_ ^ word) + 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    state_ = bits ^ (bits >> 31);
  }

  template <class Value>
  void add_one(const Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      mix(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    } else if constexpr (std::is_same_v<Value, char>) {
      mix(static_cast<unsigned char>(value));
    } else if constexpr (std::is_scalar_v<Value>) {
      mix(static_cast<std::uint64_t>(value));
    } else {
      mix(std::size(value));
      for (const auto& item : value) add_one(item);
    }
  }
  template <class First, class Second>
  void add_one(const std::pair<First, Second>& pair) {
    add(pair.first, pair.second);
  }
  template <class Value>
  void add_one(const std::optional<Value>& maybe) {
    add(maybe.has_value());
    if (maybe) add(*maybe);
  }
  template <class... Choices>
  void add_one(const std::variant<Choices...>& either) {
    std::visit([&](const auto& held) { add(either.index(), held); }, either);
  }

  std::uint64_t state_ = 0;
};

}  // namespace textune
