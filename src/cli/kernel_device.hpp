#pragma once

#include <string>

#include "spec/spec.hpp"

namespace textune {

/// The device that --device names, if it names one. Otherwise, a kernel that is taken as written
/// gets the best device that speaks its language, and for any other spec the result is empty.
/// Throws UnavailableError.
std::string device_for(const Spec& spec, const std::string& named);

}  // namespace textune
