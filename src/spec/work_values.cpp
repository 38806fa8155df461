#include <fmt/format.h>

#include <algorithm>

#include "model/error.hpp"
#include "model/spelling.hpp"
#include "spec/kernel_spec.hpp"
#include "spec/values.hpp"

namespace textune {
namespace {

void flatten_numbers(const Field& field, std::vector<double>& numbers) {
  for (const Field& part : field.parts(",")) {
    if (part.kind != Field::Kind::list) {
      numbers.push_back(part.number());
    } else if (part.children.size() == field.children.front().children.size()) {
      flatten_numbers(part, numbers);
    } else {
      field.fail("its rows differ in length; give each as many numbers");
    }
  }
}

/// Flattening forgets the shape, and no map from output to source has more rows than columns.
void refuse_transposed(const Field& matrix) {
  const std::size_t rows = matrix.children.size();
  const std::size_t columns = rows == 0 ? 0 : matrix.children.front().children.size();
  if (columns < 2 || rows <= columns) return;
  matrix.fail(fmt::format("{} rows of {}; transpose it, so that the shift is the last column", rows,
                          columns));
}

}  // namespace

SettingValue read_pattern_name(const Field& field) {
  std::vector<std::string_view> names;
  for (const PatternKind& pattern : pattern_kinds()) names.emplace_back(pattern.name);
  return static_cast<std::int64_t>(field.one_of(names));
}

SettingValue read_parameter(const Field& field) {
  auto kind = PatternParameter::Kind::number;
  std::vector<std::string_view> choices;
  for (const PatternKind& pattern : pattern_kinds()) {
    for (const PatternParameter& parameter : pattern.parameters) {
      if (parameter.name != field.key) continue;
      kind = parameter.kind;
      choices.insert(choices.end(), parameter.choices.begin(), parameter.choices.end());
    }
  }
  if (kind == PatternParameter::Kind::choice) return std::string(choices[field.one_of(choices)]);
  if (kind == PatternParameter::Kind::file) return field.text().empty() ? "" : field.file();
  if (kind != PatternParameter::Kind::numbers) return field.number();
  std::vector<double> numbers;
  flatten_numbers(field, numbers);
  if (field.key == "matrix") refuse_transposed(field);
  return numbers;
}

SettingValue read_kernel_setting(const Field& field) {
  return std::make_shared<const UserKernel>(read_kernel(field));
}

SettingValue read_constraints(const Field& field) {
  constexpr std::size_t max_constraints = 100;
  if (field.items().size() > max_constraints) {
    field.fail(fmt::format("over the limit of {}; join some with &&", max_constraints));
  }
  std::vector<Constraint> constraints;
  for (const Field& item : field.items()) {
    const std::string& text = item.text();
    try {
      constraints.emplace_back(text);
    } catch (const InputError& error) {
      item.fail(fmt::format("in {}: {}", in_quotes(text), error.what()));
    }
  }
  return constraints;
}

}  // namespace textune
