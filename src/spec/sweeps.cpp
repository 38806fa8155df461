#include "spec/sweeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/spelling.hpp"
#include "space/sweep_tree.hpp"

namespace textune {
namespace {

/// A range's children.
enum RangePart { range_from, range_step, range_factor };

/// Drops the error that steps gather, so that 3 * 0.1 is the 0.3 that a user would write.
double without_step_error(double value, double magnitude) {
  if (value == std::floor(value)) return value;
  const double scale = std::pow(10.0, 12 - std::floor(std::log10(magnitude)));
  return scale < 1e22 ? std::round(value * scale) / scale : value;
}

double range_value(const Field& range, std::uint64_t index) {
  const double from = range.children[range_from].value;
  const double step = range.children[range_step].value;
  const auto steps = static_cast<double>(index);
  const double value =
      step != 0 ? from + steps * step : from * std::pow(range.children[range_factor].value, steps);
  return without_step_error(value, std::max(std::abs(value), step != 0 ? std::abs(from) : 0));
}

void read_range(const Field& given, Field& range) {
  given.allow_keys({"from", "to", "step", "factor"});
  const double from = given.require("from").number();
  const double to = given.require("to").number();
  const Field* step_field = given.find("step");
  const Field* factor_field = given.find("factor");
  if (step_field && factor_field) given.fail("a range has both step and factor; keep one");
  const double factor = factor_field ? factor_field->number() : 1;
  const double step = step_field ? step_field->number() : factor_field ? 0 : 1;
  const double steps = factor_field ? std::log(to / from) / std::log(factor) : (to - from) / step;
  if (!std::isfinite(steps) || steps < 0 || factor <= 0) {
    given.fail(fmt::format("a {0} of {1} never leads from {2} to {3}; change the {0}",
                           factor_field ? "factor" : "step", factor_field ? factor : step, from,
                           to));
  }
  range.kind = Field::Kind::range;
  range.combinations = static_cast<std::uint64_t>(std::min(steps + 1e-9, 1e18)) + 1;
  for (const double part : {from, step, factor}) {
    range.children.push_back({.kind = Field::Kind::number, .value = part, .place = given.place});
  }
}

}  // namespace

void mark_sweeps(Field& field) {
  const auto is_sweep = [](const Field& member) { return same_name(member.key, "sweep"); };
  if (field.kind == Field::Kind::object && std::ranges::any_of(field.children, is_sweep)) {
    if (field.children.size() > 1) {
      field.fail("\"sweep\" has other keys beside it; move them into each of its choices");
    }
    Field choices = std::move(field.children.front());
    field.children.clear();
    if (choices.kind == Field::Kind::object) return read_range(choices, field);
    if (choices.kind != Field::Kind::list || choices.children.empty()) {
      field.fail(
          "a sweep needs at least one value; write {\"sweep\": [a, b]}, or a range as "
          "{\"sweep\": {\"from\": 0, \"to\": 90, \"step\": 15}}");
    }
    field.kind = Field::Kind::sweep;
    field.children = std::move(choices.children);
  }
  for (Field& child : field.children) mark_sweeps(child);
}

void count_combinations(Field& field) {
  if (field.kind == Field::Kind::range) return;
  const bool is_sweep = field.kind == Field::Kind::sweep;
  field.combinations = is_sweep ? 0 : 1;
  for (Field& child : field.children) {
    count_combinations(child);
    field.combinations =
        (is_sweep ? saturating_sum : saturating_product)(field.combinations, child.combinations);
  }
}

Field pick(const Field& field, std::uint64_t index) {
  if (field.kind == Field::Kind::range) {
    return {Field::Kind::number, range_value(field, index), "", field.key, {}, field.place};
  }
  if (field.kind == Field::Kind::sweep) {
    std::size_t choice = 0;
    if (field.combinations == field.children.size()) choice = std::exchange(index, 0);
    while (index >= field.children[choice].combinations) {
      index -= field.children[choice++].combinations;
    }
    Field picked = pick(field.children[choice], index);
    picked.key = field.key;
    return picked;
  }
  Field picked{field.kind, field.value, field.content, field.key, {}, field.place};
  picked.children.resize(field.children.size());
  for (std::size_t i = field.children.size(); i-- > 0;) {
    picked.children[i] = pick(field.children[i], index % field.children[i].combinations);
    index /= field.children[i].combinations;
  }
  return picked;
}

}  // namespace textune
