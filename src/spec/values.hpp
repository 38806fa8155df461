#pragma once

#include "spec/setting.hpp"

// The readers of the keys that take more than one plain number or name.
namespace textune {

constexpr std::int64_t max_side = 2'147'483'647;  ///< Kernels index an axis with an int.
constexpr std::int64_t all_levels = 0;            ///< A level count of "full" is read as this.

// image_values.cpp
SettingValue read_data(const Field& field);
SettingValue read_type(const Field& field);
/// Reads a list of sides, or one integer that stands for every side.
SettingValue read_extent(const Field& field);
SettingValue read_levels(const Field& field);
SettingValue read_strides(const Field& field);
SettingValue read_layout(const Field& field);
/// Reads an axis number or a word, as the integer that `ImageHints::channel_axis` takes.
SettingValue read_channel_axis(const Field& field);

// format_values.cpp
SettingValue read_format(const Field& field);

// sampler_values.cpp
SettingValue read_address(const Field& field);
SettingValue read_filter(const Field& field);
SettingValue read_mip_filter(const Field& field);
SettingValue read_normalized(const Field& field);
SettingValue read_read_mode(const Field& field);
SettingValue read_centre(const Field& field);
SettingValue read_anisotropy(const Field& field);  ///< It clamps the value to between 1 and 16.
SettingValue read_border(const Field& field);

// work_values.cpp
SettingValue read_pattern_name(const Field& field);
/// Reads a pattern's parameter as the kind of value that any pattern takes under that key. The
/// limits that the problem's own pattern sets are checked later.
SettingValue read_parameter(const Field& field);
SettingValue read_kernel_setting(const Field& field);
SettingValue read_constraints(const Field& field);

// variant_values.cpp
/// One to three counts of threads: [16, 16] or "16x16".
std::array<int, 3> read_block(const Field& field);
/// Unlike the other readers, it takes a field that still holds its sweeps.
SettingValue read_variant(const Field& field);
SettingValue read_baseline(const Field& field);

}  // namespace textune
