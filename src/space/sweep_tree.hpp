#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace textune {

/// Sums and products that stop at the largest count rather than wrap.
std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b);
std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b);

/// Numbers every combination of some axes without storing any. It knows only how long they are.
class SweepTree {
 public:
  static SweepTree axis(std::size_t id, std::uint64_t length);
  /// One combination of each part. The last part varies fastest.
  static SweepTree product(std::vector<SweepTree> parts);
  /// The first part's combinations, then the second's.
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
  std::vector<std::uint64_t> starts_;  ///< In a chain, each part's first index.
};

}  // namespace textune
