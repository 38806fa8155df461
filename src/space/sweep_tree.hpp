#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace textune {

/// This sum and this product stop at the largest 64-bit count instead of wrapping.
std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b);
std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b);

/// Gives an index to every combination of a sweep's values, without storing the combinations. An
/// axis is one swept setting, of which the tree knows only an id and the number of values.
class SweepTree {
 public:
  static SweepTree axis(std::size_t id, std::uint64_t length);
  /// Makes the Cartesian product of the parts. The last part varies fastest.
  static SweepTree product(std::vector<SweepTree> parts);
  /// Lists the first part's combinations, then the second's, and so on.
  static SweepTree chain(std::vector<SweepTree> parts);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Calls `take(id, position)` for each axis that is part of combination `index`.
  template <class Take>
  void visit(std::uint64_t index, const Take& take) const {
    if (kind_ == Kind::axis) {
      take(id_, index);
    } else if (kind_ == Kind::chain) {
      const auto start = std::ranges::upper_bound(starts_, index) - 1;
      parts_[start - starts_.begin()].visit(index - *start, take);
    } else {
      for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) {
        part->visit(index % part->size_, take);
        index /= part->size_;
      }
    }
  }

 private:
  enum class Kind { axis, product, chain };

  Kind kind_ = Kind::product;
  std::uint64_t size_ = 1;
  std::size_t id_ = 0;
  std::vector<SweepTree> parts_;
  std::vector<std::uint64_t> starts_;  ///< In a chain, these are the first index of each part.
};

}  // namespace textune
