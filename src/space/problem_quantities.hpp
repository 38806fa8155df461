#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"

// What a constraint may speak of. Names, such as a filter's, are numbers too, so that == works.
namespace textune {

/// NaN where the problem has no such thing. The device may be null.
using Quantity = std::function<double(const Problem&, const DeviceInfo*)>;

/// By its short name or its key, such as "angle" or "image.layers". Empty if there is none.
Quantity find_quantity(std::string_view name);
std::vector<std::string_view> quantity_names();

/// The number that stands for a name.
double name_number(std::string_view name);
/// Every name that a quantity can hold, but for formats of several channels.
std::vector<std::string_view> value_names();

}  // namespace textune
