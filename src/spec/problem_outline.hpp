#pragma once

#include <vector>

#include "model/device_info.hpp"
#include "spec/setting.hpp"
#include "spec/spec_files.hpp"

// Turns a draft, which is one combination of a spec's sweeps, into a problem. `device` may be null,
// and a null `files` means that no file is opened.
namespace textune {

/// Fills in everything but the output, with defaults, and leaves the checks for later. It
/// overwrites `problem`, so that a loop can reuse one problem's memory.
void outline_problem(const Draft& draft, const DeviceInfo* device, SpecFiles* files,
                     Problem& problem);

/// Works out the output's size and format. The problem's inputs must have passed their checks.
Output outline_output(const Draft& draft, const Problem& problem, const TableShapes& tables,
                      const DeviceInfo* device);

/// Expands the draft's `variant`, and adds the sampler's flag for the trilinear optimisation to it.
std::vector<Pins> pinned_variants(const Draft& draft, const Problem& problem);
/// A hash that is equal for drafts which pin the same variants, and 0 for those that pin none.
std::uint64_t pins_fingerprint(const Draft& draft, const Problem& problem);

const PatternParameter* find_parameter(const PatternKind& pattern, std::string_view name);

}  // namespace textune
