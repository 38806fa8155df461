#pragma once

#include <string>
#include <vector>

#include "model/problem.hpp"

namespace textune::opencl {

/// A private copy of a kernel that is taken as written, whose image reads go to textune's sampler.
/// It must follow the device code that defines each input's names in `scopes`.
///
/// The entry keeps its name and its parameters' positions. Each texture and sampler becomes an
/// unused pointer, and every input's PARAMETERS follow the last parameter. Where `rounds` says so
/// for an input, its integers are rounded, as those from a narrowed copy must be. Throws InputError
/// for a source that can't be rewritten.
std::string redirected_kernel(const Problem& problem, const ParameterValues& macros,
                              const std::vector<std::string>& scopes,
                              const std::vector<bool>& rounds = {});

}  // namespace textune::opencl
