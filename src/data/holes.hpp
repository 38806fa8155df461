#pragma once

#include "model/problem.hpp"

namespace textune {

/// Whether the input's files hold NaN or an infinity, which textune calls a hole. Files are read
/// only if both they and the image's format hold floats, and the answer is kept for the process. A
/// file that can't be read counts as having no holes, since whoever loads it reports the fault.
bool data_has_holes(const Input& input);

}  // namespace textune
