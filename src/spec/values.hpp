#pragma once

#include "spec/setting.hpp"

// Reads the value of one key. The readers of special keys lie in the files that are named below.
namespace textune {

constexpr std::int64_t all_levels = 0;  ///< A level count of "full" is read as this.

/// Reads a value by the key's special reader if it has one, and otherwise as its row says.
SettingValue read_value(Key key, const Field& field);
/// The warning for a value that `read_value` clamps, if the key's row asks for one.
std::optional<std::string> clamping_warning(Key key, const Field& field);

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
