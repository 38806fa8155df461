#include "space/kernel_launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "model/spelling.hpp"
#include "space/expression.hpp"

namespace textune {
namespace {

using LaunchValues = std::map<std::string, double, std::less<>>;

constexpr std::array<const char*, 3> side_names{"width", "height", "depth"};

LaunchValues launch_values(const Problem& problem, const Variant* variant) {
  LaunchValues values;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string side = side_names[axis];
    values[side] = static_cast<double>(problem.output.box[axis]);
    if (variant) values["block_" + side] = variant->block[axis];
    for (const Input& input : problem.inputs) {
      values[input.name + "." + side] = static_cast<double>(input.image.extent[axis]);
    }
  }
  for (const Input& input : problem.inputs) {
    values[input.name + ".layers"] = static_cast<double>(input.image.layers);
    values[input.name + ".levels"] = input.image.levels;
  }
  if (!variant) return values;
  values["block_threads"] = 1.0 * variant->block[0] * variant->block[1] * variant->block[2];
  for (const auto& [name, value] : variant->parameters) values[name] = static_cast<double>(value);
  return values;
}

/// A tuner asks about thousands of variants, and parsing costs far more than evaluating.
const Expression& parsed_once(const std::string& text) {
  static std::mutex guard;
  static std::map<std::string, Expression> parsed;
  const std::scoped_lock lock(guard);
  return parsed.try_emplace(text, text).first->second;
}

double evaluate_with(const std::string& text, const LaunchValues& known) {
  const Expression& expression = parsed_once(text);
  std::vector<double> values;
  for (const std::string& name : expression.variables()) {
    const auto found = known.find(name);
    if (found == known.end()) {
      std::vector<std::string_view> names;
      for (const auto& entry : known) names.emplace_back(entry.first);
      throw InputError(fmt::format("{} is not known here; {}", name, suggestion(name, names)));
    }
    values.push_back(found->second);
  }
  return expression.evaluate(values);
}

bool fits_an_int(double count) { return count > 0 && count <= std::numeric_limits<int>::max(); }

std::optional<Refusal> scalar_refusal(const KernelArgument& argument, const LaunchValues& known) {
  const double value = evaluate_with(argument.value, known);
  const ScalarTraits& type = traits(argument.format.scalar);
  const double lowest = type.kind == ChannelKind::signed_integer ? -type.max_code() - 1 : 0;
  if (type.kind == ChannelKind::floating) return {};
  if (value == std::floor(value) && value >= lowest && value <= type.max_code()) return {};
  return Refusal{.rule = "kernel-scalar",
                 .key = "kernel.arguments." + argument.name,
                 .why = fmt::format("{} is {}, which no {} holds", in_quotes(argument.value), value,
                                    to_string(argument.format)),
                 .way_out = "round it with floor() or ceil(), or change its type"};
}

}  // namespace

bool is_launch_quantity(const std::string& name) {
  const Variant any;
  return launch_values({}, &any).contains(name);
}

double evaluate_for_launch(const std::string& expression, const Problem& problem,
                           const Variant* variant) {
  return evaluate_with(expression, launch_values(problem, variant));
}

void check_kernel(const Problem& problem) {
  if (!problem.kernel) return;
  const UserKernel& kernel = *problem.kernel;
  Variant variant;
  for (const auto& [name, values] : kernel.parameters) variant.parameters[name] = values.front();
  const auto evaluate = [&](const std::string& key, const std::string& text, const Variant* with) {
    try {
      return evaluate_for_launch(text, problem, with);
    } catch (const InputError& error) {
      throw InputError(fmt::format("kernel.{}: in {}, {}", key, in_quotes(text), error.what()));
    }
  };
  for (const std::string& text : kernel.threads) evaluate("threads", text, &variant);
  for (const std::string& text : kernel.constraints) evaluate("constraints", text, &variant);
  for (const KernelArgument& argument : kernel.arguments) {
    const std::string key = "arguments." + argument.name;
    const auto same = [&](const Input& input) { return input.name == argument.name; };
    if (std::ranges::any_of(problem.inputs, same)) {
      throw InputError(fmt::format(
          "kernel.{}: an input has this name too; list only what follows the SOURCE parameters",
          key));
    }
    if (!argument.value.empty()) evaluate(key + ".value", argument.value, &variant);
    if (argument.count.empty()) continue;
    const double count = evaluate(key + ".count", argument.count, nullptr);
    if (count >= 1 && count <= 0x1p40 && count == std::floor(count)) continue;
    throw InputError(fmt::format("kernel.{}.count: {} is {}; give a whole number from 1 to 2^40",
                                 key, in_quotes(argument.count), count));
  }
}

std::optional<Refusal> kernel_refusal(const Problem& problem, const Variant& variant) {
  if (!problem.kernel) return {};
  const UserKernel& kernel = *problem.kernel;
  const std::string block = fmt::format("{}", fmt::join(variant.block, "x"));
  if (!kernel.blocks.empty() &&
      std::ranges::find(kernel.blocks, variant.block) == kernel.blocks.end()) {
    return Refusal{"kernel-blocks", "kernel.blocks", fmt::format("{} is not among them", block),
                   "add it, or choose one of them"};
  }
  const LaunchValues known = launch_values(problem, &variant);
  for (const std::string& constraint : kernel.constraints) {
    if (evaluate_with(constraint, known) != 0) continue;
    std::string settings = "block " + block;
    for (const auto& [name, value] : variant.parameters) {
      settings += fmt::format(", {}={}", name, value);
    }
    return Refusal{"kernel-constraint", "kernel.constraints",
                   fmt::format("{} is false for {}", in_quotes(constraint), settings),
                   "choose other settings, or loosen it"};
  }
  for (const std::string& threads : kernel.threads) {
    const double count = evaluate_with(threads, known);
    if (fits_an_int(count)) continue;
    return Refusal{"kernel-threads", "kernel.threads",
                   fmt::format("{} is {}, outside 1 to 2^31 - 1", in_quotes(threads), count),
                   "correct it, or rule these settings out with a constraint"};
  }
  for (const KernelArgument& argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::scalar) continue;
    if (auto refusal = scalar_refusal(argument, known)) return refusal;
  }
  return {};
}

Extent kernel_grid(const Problem& problem, const Variant& variant) {
  const LaunchValues known = launch_values(problem, &variant);
  Extent grid{};
  for (int axis = 0; axis < 3; ++axis) {
    const double threads = std::ceil(evaluate_with(problem.kernel.value().threads[axis], known));
    grid[axis] = ceil_div(static_cast<std::int64_t>(threads), variant.block[axis]);
  }
  return grid;
}

}  // namespace textune
