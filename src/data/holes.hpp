#pragma once

#include "model/problem.hpp"

namespace textune {

/// Whether the input's files hold NaN or an infinity. Only float files under a float format are
/// read, and each of them once in a process. A file that can't be read has no holes: whoever loads
/// it reports the fault.
bool data_has_holes(const Input& input);

}  // namespace textune
