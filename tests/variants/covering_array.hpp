#pragma once

#include <array>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "variants/axes.hpp"

namespace textune {

struct AxisValue {
  int axis = 0;
  int value = 0;
  auto operator<=>(const AxisValue&) const = default;
};
using ValuePair = std::array<AxisValue, 2>;  ///< In the order of their axes.

std::string describe_pair(const ValuePair& pair);

/// Legal rows that between them hold pairs of axis values. A pair counts only in a legal row, since
/// one refusal would otherwise hide every other pair in its row.
class CoveringArray {
 public:
  /// Takes the pairs in a shuffled order, which is the same in every run.
  explicit CoveringArray(DeviceInfo device);

  [[nodiscard]] const std::vector<AxisRow>& rows() const { return rows_; }
  [[nodiscard]] std::size_t covered() const { return covered_.size(); }
  /// The pairs that no legal row was found for, each with what refuses it alone.
  [[nodiscard]] const std::map<ValuePair, std::string>& refused() const { return refused_; }

 private:
  [[nodiscard]] bool is_legal(const AxisRow& row) const;
  std::optional<AxisRow> plainest_row_with(const ValuePair& pair);
  [[nodiscard]] int new_pairs(const AxisRow& row, AxisValue added) const;
  void fill_in(AxisRow& row);
  void record(const AxisRow& row);

  DeviceInfo device_;
  std::mt19937 random_;
  std::vector<AxisRow> rows_;
  std::set<ValuePair> covered_;
  std::map<ValuePair, std::string> refused_;
  /// For each value, the plain legal rows that it was found in: what it needs of other axes.
  std::map<AxisValue, std::vector<AxisRow>> contexts_;
};

}  // namespace textune
