#pragma once

#include "model/device_info.hpp"
#include "model/problem.hpp"

// Sizes follow only what never changes about a device, so that ids are the same from run to run.
// A null device counts as a CPU, and a null pattern as the user's kernel.
namespace textune {

/// An extent that gives the device enough work to time. `image` has its type and its layers.
Extent default_extent(const Image& image, const PatternKind* pattern, const DeviceInfo* device);
std::int64_t default_layers(ImageType type, const PatternKind* pattern);

/// The pattern's own choice, made longer on a GPU where a small table sets no limit on it.
Extent default_output_box(const Problem& problem, const TableShapes& tables,
                          const DeviceInfo* device);
/// f32 with as many channels, or f64 for f64.
Format default_output_format(Format input);

}  // namespace textune
