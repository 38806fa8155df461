#include "space/variant_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "model/error.hpp"
#include "model/fingerprint.hpp"
#include "model/spelling.hpp"
#include "space/storage_plan.hpp"

namespace textune {
namespace {

constexpr std::string_view parameter_prefix = "parameters.";

// One setting of a method, as a choice among names.
struct MethodSetting {
  std::string_view key;
  std::vector<std::string_view> choices;
  std::function<int(const Method&)> get;
  std::function<void(Method&, int)> set;
};

template <class Field>
MethodSetting setting(std::string_view key, Field Method::*field,
                      std::vector<std::string_view> choices, int first = 0) {
  return {key, std::move(choices),
          [=](const Method& m) { return static_cast<int>(m.*field) - first; },
          [=](Method& m, int choice) { m.*field = static_cast<Field>(choice + first); }};
}

template <class Enum>
MethodSetting setting(std::string_view key, Enum Method::*field) {
  const auto names = names_of(Enum{});
  return setting(key, field, {names.begin(), names.end()});
}

const std::vector<MethodSetting>& method_settings() {
  static const std::vector<MethodSetting> settings{
      setting("storage", &Method::storage),
      setting("fetch", &Method::fetch),
      setting("layout", &Method::layout),
      setting("packing", &Method::packing),
      setting("narrow", &Method::narrow),
      setting("level_choice", &Method::level_choice),
      setting("trilinear_optimisation", &Method::trilinear_optimisation, {"false", "true"}),
      setting("texture_quarters", &Method::texture_quarters, {"1", "2", "3"}, 1),
      setting("untouched", &Method::untouched, {"false", "true"})};
  return settings;
}

[[noreturn]] void refuse_pin(std::string_view key, std::string_view value,
                             const std::string& way_out) {
  throw InputError(fmt::format("variant.{}: unknown value {}; {}", key, in_quotes(value), way_out));
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::array<int, 3> parse_block(std::string_view text) {
  std::array block{1, 1, 1};
  std::string_view rest = text;
  for (int& threads : block) {
    const std::size_t end = rest.find_first_of("xX,");
    const auto number = whole_number(rest.substr(0, end));
    if (!number || *number < 1 || *number > 65536) break;
    threads = static_cast<int>(*number);
    if (end == std::string_view::npos) return block;
    rest.remove_prefix(end + 1);
  }
  refuse_pin("block", text, "give one to three counts from 1 to 65536, such as [16, 16]");
}

/// A number may be any, and is spelt as the spec's list spells it. A word must be in that list.
ParameterValue parameter_value(std::string_view key, std::string_view text,
                               const std::vector<ParameterValue>& listed) {
  const ParameterValue given{std::string(text)};
  std::vector<std::string_view> choices;
  for (const ParameterValue& value : listed) {
    if (value == given || (given.number() && value.number() == given.number())) return value;
    choices.emplace_back(value.text);
  }
  if (std::ranges::all_of(listed, &ParameterValue::is_integer)) {
    if (!given.is_integer()) refuse_pin(key, text, "give a whole number");
    return given;
  }
  if (!given.number() || !listed[0].number() || listed[0].is_boolean())
    refuse_pin(key, text, suggestion(text, choices));
  return {given.is_integer() ? given.text + ".0" : given.text};
}

bool apply_method_pin(std::string_view key, std::string_view value, Method& method) {
  for (const MethodSetting& row : method_settings()) {
    if (!same_name(key, row.key)) continue;
    const auto choice =
        std::ranges::find_if(row.choices, [&](auto name) { return same_name(name, value); });
    if (choice == row.choices.end()) refuse_pin(key, value, suggestion(value, row.choices));
    row.set(method, static_cast<int>(choice - row.choices.begin()));
    return true;
  }
  return false;
}

bool apply_launch_pin(const Problem& problem, const std::string& key, std::string_view value,
                      Variant& variant) {
  if (same_name(key, "block")) {
    variant.block = parse_block(value);
  } else if (same_name(key, "outputs_per_thread")) {
    const auto count = whole_number(value);
    if (!count || *count < 1 || *count > 32) refuse_pin(key, value, "give a count from 1 to 32");
    variant.outputs_per_thread = static_cast<int>(*count);
  } else if (key.starts_with(parameter_prefix) && problem.kernel &&
             problem.kernel->parameters.contains(key.substr(parameter_prefix.size()))) {
    const std::string name = key.substr(parameter_prefix.size());
    variant.parameters[name] = parameter_value(key, value, problem.kernel->parameters.at(name));
  } else {
    return false;
  }
  return true;
}

// The key without the input's name, if it starts with that.
std::optional<std::string_view> key_within(const Input& input, std::string_view key) {
  if (!key.starts_with(input.name + ".")) return std::nullopt;
  return key.substr(input.name.size() + 1);
}

[[noreturn]] void refuse_key(const Problem& problem, const std::string& key) {
  std::vector<std::string> names{"block", "outputs_per_thread"};
  for (const MethodSetting& row : method_settings()) names.emplace_back(row.key);
  if (problem.kernel) {
    for (const auto& [name, values] : problem.kernel->parameters)
      names.push_back(std::string(parameter_prefix) + name);
  }
  const std::vector<std::string_view> known(names.begin(), names.end());
  throw InputError(
      fmt::format("variant: unknown key {}; {}", in_quotes(key), suggestion(key, known)));
}

std::string block_text(const std::array<int, 3>& block) {
  const std::string two = fmt::format("{}x{}", block[0], block[1]);
  return block[2] > 1 ? fmt::format("{}x{}", two, block[2]) : two;
}

std::string method_id(const Method& method) {
  std::string id = fmt::format("{}.{}", name_of(method.storage), name_of(method.fetch));
  for (const MethodSetting& row : std::span(method_settings()).subspan(2)) {
    if (row.get(method) != row.get(Method{}))
      id += fmt::format(",{}={}", row.key, row.choices[row.get(method)]);
  }
  return id;
}

std::string describe_method(const Problem& problem, const Input& input, const Method& method) {
  const bool blends =
      std::ranges::max(effective_filters(input, access_of(problem))) != Filter::point;
  const std::array<std::string_view, 7> fetches{"loads",
                                                "read-only loads",
                                                "shared tile",
                                                blends ? "hardware filter" : "hardware fetch",
                                                blends ? "texel fetches + lerp" : "texel fetches",
                                                "gather + lerp",
                                                "hybrid"};
  Format stored{stored_scalar(input.image.format.scalar, method.narrow),
                input.image.format.channels};
  if (method.packing == Packing::decoded) stored = decoded_format(stored);
  // In a spec, "linear" and "point" also name filters, so people are shown other words.
  const std::string_view storage =
      method.storage == Storage::linear ? "texel buffer" : name_of(method.storage);
  std::string text = fmt::format("{} {}", storage, to_string(stored));
  if (method.layout != Layout::source) text += fmt::format(" {}", name_of(method.layout));
  if (method.packing != Packing::given) text += fmt::format(" {}", name_of(method.packing));
  text += fmt::format(", {}", fetches[static_cast<std::size_t>(method.fetch)]);
  if (method.fetch == Fetch::hybrid) text += fmt::format(" {}/4", method.texture_quarters);
  if (method.level_choice == LevelChoice::software) text += ", software level";
  if (method.trilinear_optimisation) text += ", trilinear optimisation";
  return text;
}

}  // namespace

void check_pins(const Problem& problem, const Pins& pins) {
  Variant variant;
  apply_pins(problem, pins, variant);
}

Pins pins_of(const Problem& problem, const Variant& variant) {
  Pins pins{
      {"block", fmt::format("{}x{}x{}", variant.block[0], variant.block[1], variant.block[2])},
      {"outputs_per_thread", std::to_string(variant.outputs_per_thread)}};
  for (std::size_t i = 0; i < variant.methods.size(); ++i) {
    const std::string prefix = i == 0 ? "" : problem.inputs[i].name + ".";
    for (const MethodSetting& row : method_settings()) {
      if (row.key == "untouched" && !variant.is_untouched()) continue;
      pins[prefix + std::string(row.key)] = row.choices[row.get(variant.methods[i])];
    }
  }
  for (const auto& [name, value] : variant.parameters)
    pins[std::string(parameter_prefix) + name] = value.text;
  return pins;
}

void apply_pins(const Problem& problem, const Pins& pins, Variant& variant) {
  variant.methods.resize(problem.inputs.size());
  for (const auto& [key, value] : pins) {
    bool known = apply_launch_pin(problem, key, value, variant);
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
      const auto own_key = key_within(problem.inputs[i], key);
      Method overridden;
      const bool yields = !own_key && pins.contains(problem.inputs[i].name + "." + key);
      known |=
          apply_method_pin(own_key.value_or(key), value, yields ? overridden : variant.methods[i]);
    }
    if (!known) refuse_key(problem, key);
  }
}

bool is_pinned(const Pins& pins, std::string_view key, const Input* input) {
  return std::ranges::any_of(pins, [&](const auto& pin) {
    return same_name(
        input != nullptr ? key_within(*input, pin.first).value_or(pin.first) : pin.first, key);
  });
}

std::string variant_id(const Problem& problem, const Variant& variant) {
  std::string id = method_id(variant.methods[0]);
  for (std::size_t i = 1; i < variant.methods.size(); ++i) {
    id += fmt::format("/{}={}", problem.inputs[i].name, method_id(variant.methods[i]));
  }
  id += "/block=" + block_text(variant.block);
  if (variant.outputs_per_thread != 1) id += fmt::format("/outputs={}", variant.outputs_per_thread);
  for (const auto& [name, value] : variant.parameters)
    id += fmt::format("/{}={}", name, value.text);
  return id;
}

std::string describe(const Problem& problem, const Variant& variant) {
  if (problem.kernel && !problem.kernel->reads_inputs()) return "your kernel";
  if (variant.is_untouched()) return "your kernel as it is";
  if (variant.methods.size() == 1)
    return describe_method(problem, problem.inputs[0], variant.methods[0]);
  std::string text;
  for (std::size_t i = 0; i < variant.methods.size(); ++i) {
    text += fmt::format("{}{}: {}", i == 0 ? "" : "; ", problem.inputs[i].name,
                        describe_method(problem, problem.inputs[i], variant.methods[i]));
  }
  return text;
}

std::string launch_shape(const Variant& variant) {
  std::string shape = block_text(variant.block);
  if (variant.outputs_per_thread > 1) shape += fmt::format(" *{}", variant.outputs_per_thread);
  for (const auto& [name, value] : variant.parameters)
    shape += fmt::format(" {}={}", name, value.text);
  return shape;
}

bool is_global(const Variant& variant) {
  return std::ranges::all_of(variant.methods,
                             [](const Method& m) { return m.storage == Storage::global; });
}

int complexity(const Variant& variant) {
  // The costs are in the order of the enums Storage and Fetch.
  constexpr std::array storage_cost{0, 20, 22, 24, 26, 28, 30, 19};
  constexpr std::array fetch_cost{0, 1, 6, 0, 3, 4, 8};
  int cost = 0;
  for (const Method& m : variant.methods) {
    cost += storage_cost[static_cast<std::size_t>(m.storage)] +
            fetch_cost[static_cast<std::size_t>(m.fetch)];
    cost += (m.layout != Layout::source ? 4 : 0) + (m.packing != Packing::given ? 3 : 0) +
            (m.narrow != Narrowing::none ? 5 : 0) +
            (m.level_choice == LevelChoice::software ? 2 : 0) + (m.trilinear_optimisation ? 1 : 0);
  }
  return 2 * cost + (variant.outputs_per_thread > 1 ? 1 : 0);
}

std::vector<VariantParameter> parameters_of(const Variant& variant) {
  std::vector<VariantParameter> parameters;
  for (std::size_t i = 0; i < variant.methods.size(); ++i) {
    const Method& method = variant.methods[i];
    for (const MethodSetting& row : method_settings()) {
      if (row.key == "untouched") continue;  // A search is over one kind or the other.
      const bool is_share = row.key == "texture_quarters";
      parameters.push_back({i == 0 ? std::string(row.key) : fmt::format("{}.{}", i, row.key),
                            static_cast<double>(row.get(method)), is_share,
                            !is_share || method.fetch == Fetch::hybrid});
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    parameters.push_back(
        {fmt::format("block_{}", "xyz"[axis]), static_cast<double>(variant.block[axis]), true});
  }
  parameters.push_back(
      {"threads", 1.0 * variant.block[0] * variant.block[1] * variant.block[2], true});
  parameters.push_back(
      {"outputs_per_thread", static_cast<double>(variant.outputs_per_thread), true});
  for (const auto& [name, value] : variant.parameters) {
    // Words have no order, so any number will do that tells them apart.
    const auto word = static_cast<double>(Fingerprint().add(value.text).value() >> 32);
    parameters.push_back({std::string(parameter_prefix) + name, value.number().value_or(word),
                          value.number() && !value.is_boolean()});
  }
  return parameters;
}

}  // namespace textune
