#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"

// The variables that a constraint may use. A named value, such as a filter, is turned into a number
// too, so that == works on it.
namespace textune {

/// Reads one variable, and gives NaN where the problem has no such thing. The device may be null.
using Quantity = std::function<double(const Problem&, const DeviceInfo*)>;

/// Finds a variable by its short name or spec key, such as "angle" or "image.layers". The function
/// is empty if there is none.
Quantity find_quantity(std::string_view name);
std::vector<std::string_view> quantity_names();

/// The number that stands for a named value, such as "linear", in an expression.
double number_for_name(std::string_view name);
/// Every named value that a variable can have, except the formats of several channels.
std::vector<std::string_view> value_names();

}  // namespace textune
