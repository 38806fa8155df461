#pragma once

#include <vector>

#include "model/device_info.hpp"
#include "spec/setting.hpp"
#include "spec/spec_files.hpp"

// From a draft to a problem. `files` is null where none is to be opened, and `device` may be.
namespace textune {

/// Everything but the output, with defaults filled in and nothing refused yet.
/// It overwrites a problem, so that a loop can keep one problem's memory.
void outline_problem(const Draft& draft, const DeviceInfo* device, SpecFiles* files,
                     Problem& problem);

/// For a problem whose inputs have passed their checks.
Output outline_output(const Draft& draft, const Problem& problem, const TableShapes& tables,
                      const DeviceInfo* device);

/// The draft's `variant`, with the sampler's flag for the trilinear optimisation.
std::vector<Pins> pinned_variants(const Draft& draft, const Problem& problem);
/// Equal for drafts that pin the same variants, and 0 for those that pin none.
std::uint64_t pins_fingerprint(const Draft& draft, const Problem& problem);

const PatternParameter* find_parameter(const PatternKind& pattern, std::string_view name);

}  // namespace textune
