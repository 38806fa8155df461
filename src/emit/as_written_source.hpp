#pragma once

#include <vector>

#include "emit/header_language.hpp"

namespace textune {

/// The whole program that times one variant of a kernel that is taken as written. For the untouched
/// variant that is the user's text. For any other, it is an emitted header's device code with that
/// text. Throws InputError for a file that can't be read.
KernelSource as_written_source(const Problem& problem, const Variant& variant,
                               const std::vector<StoragePlan>& plans,
                               const HeaderLanguage& language);

}  // namespace textune
