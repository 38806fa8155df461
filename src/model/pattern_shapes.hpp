#pragma once

#include "model/pattern.hpp"

// What each pattern asks of the shapes of its image, output and tables. Checks throw InputError.
namespace textune {

void check_stream(const Problem& problem, const TableShapes& tables);
void check_stencil(const Problem& problem, const TableShapes& tables);
void check_warp(const Problem& problem, const TableShapes& tables);
void check_remap(const Problem& problem, const TableShapes& tables);
void check_backproject(const Problem& problem, const TableShapes& tables);
void check_one_slice(const Problem& problem, const TableShapes& tables);
void check_trace(const Problem& problem, const TableShapes& tables);

Extent remap_output_box(const Problem& problem, const TableShapes& tables);
Extent lookup_output_box(const Problem& problem, const TableShapes& tables);
Extent backproject_output_box(const Problem& problem, const TableShapes& tables);
Extent raymarch_output_box(const Problem& problem, const TableShapes& tables);
Extent patch_output_box(const Problem& problem, const TableShapes& tables);
Extent trace_output_box(const Problem& problem, const TableShapes& tables);

std::int64_t stencil_taps(const Problem& problem);

/// The parameters that give a remap's x, y and z coordinates as separate files.
constexpr std::array<const char*, 3> map_planes{"map_x", "map_y", "map_z"};

/// Whether the user's coordinates run from -1 to 1, as those of PyTorch's grid_sample do.
bool uses_grid_sample_units(const Pattern& pattern);

/// The axis of the image's box along which a back-projection's views are stacked.
int view_axis(const Problem& problem);

/// The names of a trace's columns, in order.
std::vector<std::string> trace_columns(const Problem& problem);
/// How many of a trace's fetches go into each output.
std::int64_t trace_fetches(const Problem& problem, const TableShapes& tables);
constexpr int built_in_trace_fetches = 4;

}  // namespace textune
