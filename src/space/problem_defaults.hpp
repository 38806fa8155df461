#pragma once

#include "model/device_info.hpp"
#include "model/problem.hpp"

// Default sizes depend only on what never changes about a device, so that case ids are the same
// from run to run. A null device counts as a CPU, and a null pattern as the user's kernel.
namespace textune {

/// An extent that gives the device enough work to time. `image` must have its type and layers set.
Extent default_extent(const Image& image, const PatternKind* pattern, const DeviceInfo* device);
std::int64_t default_layers(ImageType type, const PatternKind* pattern);

/// The pattern's default output box. On a GPU, a pattern that reads a small table gets more
/// outputs, since the table does not grow with the device.
Extent default_output_box(const Problem& problem, const TableShapes& tables,
                          const DeviceInfo* device);
/// The output is f32, or f64 for an f64 input, and has as many channels as the input.
Format default_output_format(Format input);

}  // namespace textune
