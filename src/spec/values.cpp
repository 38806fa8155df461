#include "spec/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace textune {
namespace {

struct SpecialReader {
  Key key;
  SettingValue (*read)(const Field&);
};

/// These keys take more than one plain number or name, or take other APIs' names for their values.
constexpr auto special_readers = std::to_array<SpecialReader>({
    {"data", read_data},
    {"image.type", read_type},
    {"image.extent", read_extent},
    {"image.levels", read_levels},
    {"image.format", read_format},
    {"image.strides", read_strides},
    {"image.layout", read_layout},
    {"image.channel_axis", read_channel_axis},
    {"sampler.read_as_integer", read_read_mode},
    {"sampler.address", read_address},
    {"sampler.filter", read_filter},
    {"sampler.mip_filter", read_mip_filter},
    {"sampler.normalized", read_normalized},
    {"sampler.centre", read_centre},
    {"sampler.border", read_border},
    {"kernel", read_kernel_setting},
    {"pattern.name", read_pattern_name},
    {"pattern.*", read_parameter},
    {"output.extent", read_extent},
    {"output.format", read_format},
    {"baseline", read_baseline},
    {"variant", read_variant},
    {"constraints", read_constraints},
});

constexpr bool has_reader(const SettingRow& row) {
  return row.kind != ValueKind::special ||
         std::ranges::any_of(special_readers, [&](const SpecialReader& reader) {
           return reader.key.row().path == row.path;
         });
}
static_assert(std::ranges::all_of(setting_rows, has_reader));

double number_in_range(const SettingRow& row, const Field& field) {
  const double lowest = row.lowest.value_or(-1e30);
  const double highest = row.highest.value_or(1e30);
  if (row.out_of_range == OutOfRange::refused) return field.number(lowest, highest);
  // The wider range takes FLT_MAX, which is how C code says "no clamp".
  const bool quiet = row.out_of_range == OutOfRange::clamped;
  return std::clamp(quiet ? field.number(-1e39, 1e39) : field.number(), lowest, highest);
}

std::int64_t integer_in_range(const SettingRow& row, const Field& field) {
  if (row.out_of_range != OutOfRange::refused) {
    const double clamped = number_in_range(row, field);
    if (clamped == row.lowest || clamped == row.highest) return static_cast<std::int64_t>(clamped);
  }
  return field.integer(row.lowest ? static_cast<std::int64_t>(*row.lowest) : -Field::unbounded,
                       row.highest ? static_cast<std::int64_t>(*row.highest) : Field::unbounded);
}

}  // namespace

SettingValue read_value(Key key, const Field& field) {
  const auto* special = std::ranges::find(special_readers, key, &SpecialReader::key);
  if (special != special_readers.end()) return special->read(field);
  const SettingRow& row = key.row();
  if (row.kind == ValueKind::boolean) return std::int64_t{field.boolean()};
  if (row.kind == ValueKind::integer) return integer_in_range(row, field);
  if (row.kind == ValueKind::number) return number_in_range(row, field);
  if (row.kind == ValueKind::choice) return static_cast<std::int64_t>(field.one_of(row.choices));
  return field.text();
}

std::optional<std::string> clamping_warning(Key key, const Field& field) {
  const SettingRow& row = key.row();
  if (row.out_of_range != OutOfRange::clamped_with_warning || field.kind == Field::Kind::null) {
    return std::nullopt;
  }
  const double used = number_in_range(row, field);
  if (used == field.number()) return std::nullopt;
  return field.message(fmt::format("{} is outside {} to {}, so it is clamped to {}", field.shown(),
                                   row.lowest.value_or(-1e30), row.highest.value_or(1e30), used));
}

}  // namespace textune
