#include "variants/covering_array.hpp"

#include <algorithm>
#include <numeric>

namespace textune {
namespace {

int axis_count() { return static_cast<int>(swept_axes().size()); }
int value_count(int axis) { return static_cast<int>(swept_axes()[axis].values.size()); }

std::vector<ValuePair> every_pair() {
  std::vector<AxisValue> values;
  for (int axis = 0; axis < axis_count(); ++axis) {
    for (int value = 0; value < value_count(axis); ++value) values.push_back({axis, value});
  }
  std::vector<ValuePair> pairs;
  for (const AxisValue a : values) {
    for (const AxisValue b : values) {
      if (a.axis < b.axis) pairs.push_back({a, b});
    }
  }
  return pairs;
}

AxisRow with_pair(AxisRow row, const ValuePair& pair) {
  row.resize(axis_count(), unset);
  for (const AxisValue part : pair) row[part.axis] = part.value;
  return row;
}

}  // namespace

std::string describe_pair(const ValuePair& pair) {
  const auto text = [](AxisValue part) {
    return swept_axes()[part.axis].name + "=" + swept_axes()[part.axis].values[part.value];
  };
  return text(pair[0]) + " with " + text(pair[1]);
}

CoveringArray::CoveringArray(DeviceInfo device) : device_(std::move(device)), random_(1) {
  std::vector<ValuePair> pairs = every_pair();
  std::shuffle(pairs.begin(), pairs.end(), random_);
  // A second round tries again with the contexts that the first has found since.
  for (int round = 0; round < 2; ++round) {
    for (const ValuePair& pair : pairs) {
      if (covered_.contains(pair)) continue;
      if (std::optional<AxisRow> row = plainest_row_with(pair)) {
        fill_in(*row);
        record(*row);
      } else {
        refused_[pair] = row_case(with_pair({}, pair), device_).refused_by.value_or("");
      }
    }
  }
}

bool CoveringArray::is_legal(const AxisRow& row) const {
  return !row_case(row, device_).refused_by;
}

/// Tries the pair alone, in the contexts that its values have needed before, and with other
/// values of the axes that decide most rules, which come first.
std::optional<AxisRow> CoveringArray::plainest_row_with(const ValuePair& pair) {
  constexpr int deciding_axes = 10;
  constexpr int attempts = 200;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    AxisRow row(axis_count(), unset);
    for (const AxisValue part : pair) {
      const std::vector<AxisRow>& known = contexts_[part];
      if (attempt == 0 || known.empty() || random_() % 4 == 0) continue;
      const AxisRow& context = known[random_() % known.size()];
      std::ranges::transform(row, context, row.begin(),
                             [](int a, int b) { return std::max(a, b); });
    }
    for (int change = 0; change < attempt % 4; ++change) {
      const auto axis = static_cast<int>(random_() % deciding_axes);
      row[axis] = static_cast<int>(random_() % value_count(axis));
    }
    row = with_pair(row, pair);
    if (!is_legal(row)) continue;
    for (int axis = 0; axis < axis_count(); ++axis) {
      AxisRow plainer = row;
      plainer[axis] = unset;
      plainer = with_pair(plainer, pair);
      if (plainer != row && is_legal(plainer)) row = plainer;
    }
    for (const AxisValue part : pair) contexts_[part].push_back(row);
    return row;
  }
  return std::nullopt;
}

int CoveringArray::new_pairs(const AxisRow& row, AxisValue added) const {
  int count = 0;
  for (int axis = 0; axis < axis_count(); ++axis) {
    if (row[axis] == unset) continue;
    const AxisValue other{axis, row[axis]};
    count += covered_.contains({std::min(other, added), std::max(other, added)}) ? 0 : 1;
  }
  return count;
}

/// Gives each free axis the legal value that covers the most new pairs.
void CoveringArray::fill_in(AxisRow& row) {
  std::vector<int> order(axis_count());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random_);
  for (const int axis : order) {
    if (row[axis] != unset) continue;
    std::vector<int> values(value_count(axis));
    std::iota(values.begin(), values.end(), 0);
    std::shuffle(values.begin(), values.end(), random_);
    std::ranges::stable_sort(values, {}, [&](int value) { return -new_pairs(row, {axis, value}); });
    for (const int value : values) {
      row[axis] = value;
      if (is_legal(row)) break;
      row[axis] = unset;
    }
  }
}

void CoveringArray::record(const AxisRow& row) {
  rows_.push_back(row);
  for (int a = 0; a < axis_count(); ++a) {
    for (int b = a + 1; b < axis_count(); ++b) {
      if (row[a] == unset || row[b] == unset) continue;
      const ValuePair pair{{{a, row[a]}, {b, row[b]}}};
      covered_.insert(pair);
      refused_.erase(pair);
    }
  }
}

}  // namespace textune
