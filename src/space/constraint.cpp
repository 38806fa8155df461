#include "space/constraint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/error.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

double quoted_name_number(std::string_view given) {
  if (const auto format = parse_format(folded(given))) return number_for_name(to_string(*format));
  const std::vector<std::string_view> names = value_names();
  for (const std::string_view name : names) {
    if (same_name(name, given)) return number_for_name(name);
  }
  throw InputError(fmt::format("unknown value {}; {}", in_quotes(given), suggestion(given, names)));
}

std::string with_names_as_numbers(std::string_view text) {
  std::string numeric;
  for (auto open = text.find_first_of("'\""); open != std::string::npos;
       open = text.find_first_of("'\"")) {
    const auto close = text.find(text[open], open + 1);
    if (close == std::string::npos) throw InputError("a quote is left open; close it");
    numeric += fmt::format("{} {:.0f} ", text.substr(0, open),
                           quoted_name_number(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
  return numeric.append(text);
}

}  // namespace

Constraint::Constraint(const std::string& text) : expression_(with_names_as_numbers(text)) {
  for (const std::string& name : expression_.variables()) {
    quantities_.push_back(find_quantity(name));
    if (quantities_.back()) continue;
    const bool is_value = parse_format(name) || std::ranges::count(value_names(), name) > 0;
    throw InputError(fmt::format("unknown name {}; {}", in_quotes(name),
                                 is_value ? fmt::format("quote a value, as in '{}'", name)
                                          : suggestion(name, quantity_names())));
  }
}

bool Constraint::holds(const Problem& problem, const DeviceInfo* device) const {
  std::vector<double> values(quantities_.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = quantities_[i](problem, device);
    if (std::isnan(values[i])) return true;
  }
  return expression_.evaluate(values) != 0;
}

}  // namespace textune
