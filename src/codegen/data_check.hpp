#pragma once

#include <optional>

#include "model/problem.hpp"
#include "model/problem_data.hpp"
#include "space/storage_plan.hpp"

// The errors of narrowed storage and of a hardware filter depend on the data, so each update of
// such a variant checks that the data still keeps within `max_error`.
namespace textune {

/// A bound on a hardware filter's error: the sum of these factors, each times a measure of the
/// data.
struct FilterError {
  double per_step = 0;  ///< Multiplies the largest difference between the texels of one fetch.
  double per_span = 0;  ///< Multiplies the difference between the highest and the lowest value.
  double per_magnitude = 0;  ///< Multiplies the largest absolute value.
  double per_scale = 0;      ///< Multiplies the range of `unorm` narrowing, or 1 without that.
  /// The texture unit blends across an edge only where it does the addressing itself. This sampler
  /// has the input's address mode on those axes, and clamps on the others.
  Sampler edges;
};

struct DataCheck {
  bool narrows = false;
  /// The bound is absent where no data of the input's format could take the filter past
  /// `max_error`.
  std::optional<FilterError> filter;
  double gain = 1;  ///< The largest factor by which the filter can magnify an error in its texels.

  [[nodiscard]] bool any() const { return narrows || filter; }
};

DataCheck data_check(const Input& input, const StoragePlan& plan, const DeviceInfo& device);

/// Works out the filter's error bound for one image on the host, as an update does on the device.
double bound_for_data(const FilterError& error, const HostImage& image, double scale);

}  // namespace textune
