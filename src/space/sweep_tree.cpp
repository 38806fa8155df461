#include "space/sweep_tree.hpp"

#include <limits>

namespace textune {

std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b) {
  std::uint64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? std::numeric_limits<std::uint64_t>::max() : sum;
}

std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::uint64_t>::max()
                                                : product;
}

SweepTree SweepTree::axis(std::size_t id, std::uint64_t length) {
  SweepTree tree;
  tree.kind_ = Kind::axis;
  tree.id_ = id;
  tree.size_ = length;
  return tree;
}

SweepTree SweepTree::product(std::vector<SweepTree> parts) {
  SweepTree tree;
  for (const SweepTree& part : parts) tree.size_ = saturating_product(tree.size_, part.size_);
  tree.parts_ = std::move(parts);
  return tree;
}

SweepTree SweepTree::chain(std::vector<SweepTree> parts) {
  SweepTree tree;
  tree.kind_ = Kind::chain;
  tree.size_ = 0;
  for (const SweepTree& part : parts) {
    tree.starts_.push_back(tree.size_);
    tree.size_ = saturating_sum(tree.size_, part.size_);
  }
  tree.parts_ = std::move(parts);
  return tree;
}

}  // namespace textune
