#include "tuner/features.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace textune::tuner {
namespace {

// How much each kind of feature is expected to matter. The fit moves each weight from there.
constexpr double label_weight = 0.11;
constexpr double quantity_weight = 0.29;
/// One value of an ordered parameter may be unlike its neighbours.
constexpr double quirk_weight = 0.0125;
constexpr double power_of_two_weight = 0.04;
constexpr double product_weight = 0.34;
/// Parameters that stand side by side, such as a block's width and height, may act as their
/// product.
constexpr double pair_weight = 0.03;

using Column = Eigen::ArrayXf;

bool is_power_of_two(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent) == 0.5;
}

/// Sizes act through their ratios, so they get a logarithmic scale.
bool is_size(Scale scale, const std::vector<double>& levels) {
  return scale == Scale::ordered && levels.size() > 2 && levels.front() > 0;
}

template <class Transform>
Column column_of(const Space& space, std::size_t parameter, double where_moot,
                 Transform transform) {
  Column column(space.points.size());
  std::ranges::transform(space.points, column.begin(), [&](const Point& point) {
    const std::optional<double>& value = point.values[parameter];
    return static_cast<float>(value ? transform(*value) : where_moot);
  });
  return column;
}

class FeatureList {
 public:
  void add_label(const Column& column, double weight) {
    if (column.minCoeff() == column.maxCoeff()) return;
    columns_.push_back(column);
    weights_.push_back(weight);
  }

  void add_quantity(const Column& column, double weight) {
    const float range = column.maxCoeff() - column.minCoeff();
    if (range > 1e-6F) add_label((column - column.minCoeff()) / range, weight);
  }

  [[nodiscard]] Features finish(Eigen::Index points) const {
    const auto count = static_cast<Eigen::Index>(columns_.size());
    Features features{Eigen::ArrayXXf(points, count), Eigen::ArrayXd::Map(weights_.data(), count)};
    for (Eigen::Index i = 0; i < count; ++i) features.values.col(i) = columns_[i];
    return features;
  }

 private:
  std::vector<Column> columns_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<double> levels_of(const Space& space, std::size_t parameter) {
  std::set<double> levels;
  for (const Point& point : space.points) {
    if (point.values[parameter]) levels.insert(*point.values[parameter]);
  }
  return {levels.begin(), levels.end()};
}

Features features_of(const Space& space) {
  const auto points = static_cast<Eigen::Index>(space.points.size());
  FeatureList list;
  // Sizes multiply into one amount of work, such as the outputs of a block, which limits bear on.
  Column log_product = Column::Zero(points);
  Column all_powers_of_two = Column::Ones(points);
  std::vector<Column> log_sizes;
  for (std::size_t i = 0; i < space.scales.size(); ++i) {
    const std::vector<double> levels = levels_of(space, i);
    if (levels.empty()) continue;
    const auto rank_of = [&](double value) {
      return static_cast<double>(std::ranges::lower_bound(levels, value) - levels.begin());
    };
    const bool is_ordered = space.scales[i] == Scale::ordered && levels.size() > 2;
    list.add_label(column_of(space, i, -1, rank_of), is_ordered ? quirk_weight : label_weight);

    // Where a parameter is moot it sits midway, and the label above tells it apart.
    const double middle = levels[levels.size() / 2];
    if (is_size(space.scales[i], levels)) {
      const Column logs =
          column_of(space, i, std::log(middle), [](double value) { return std::log(value); });
      list.add_quantity(logs, quantity_weight);
      const Column powers_of_two = column_of(space, i, 1, is_power_of_two);
      list.add_label(powers_of_two, power_of_two_weight);
      all_powers_of_two *= powers_of_two;
      log_product += logs;
      log_sizes.push_back(logs);
    } else if (is_ordered) {
      list.add_quantity(column_of(space, i, rank_of(middle), rank_of), quantity_weight);
    }
  }
  if (log_sizes.size() > 1) {
    list.add_quantity(log_product, product_weight);
    list.add_label(all_powers_of_two, label_weight);
  }
  for (std::size_t i = 1; log_sizes.size() > 2 && i < log_sizes.size(); ++i)
    list.add_quantity(log_sizes[i - 1] + log_sizes[i], pair_weight);
  return list.finish(points);
}

std::vector<int> count_non_power_of_two_sizes(const Space& space) {
  // Small counts, such as an unrolling factor, have no hardware width to fit.
  constexpr double smallest_width = 16;
  std::vector<int> counts(space.points.size());
  for (std::size_t i = 0; i < space.scales.size(); ++i) {
    const std::vector<double> levels = levels_of(space, i);
    if (!is_size(space.scales[i], levels) || levels.back() < smallest_width) continue;
    for (std::size_t point = 0; point < counts.size(); ++point) {
      if (!is_power_of_two(space.points[point].values[i].value_or(1))) ++counts[point];
    }
  }
  return counts;
}

}  // namespace textune::tuner
