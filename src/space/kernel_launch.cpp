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
  for (const auto& [name, value] : variant->parameters) {
    if (const auto number = value.number()) values[name] = *number;
  }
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
  const ScalarTraits& type = traits(argument.format.scalar);
  if (type.kind == ChannelKind::floating) return {};
  // An expression is worked out in doubles, which hold no larger integer exactly.
  const double highest = argument.is_long ? 0x1p53 : type.max_code();
  const double lowest = type.kind == ChannelKind::signed_integer ? -highest - 1 : 0;
  for (const std::string& text : argument.value) {
    const double value = evaluate_with(text, known);
    if (value == std::floor(value) && value >= lowest && value <= highest) continue;
    return Refusal{.rule = "kernel-scalar",
                   .key = "kernel.arguments." + argument.name,
                   .why = fmt::format("{} is {}, which no {} holds", in_quotes(text), value,
                                      argument.type_name()),
                   .way_out = "round it with floor() or ceil(), or change its type"};
  }
  return {};
}

std::optional<Refusal> shared_size_refusal(const std::string& key, const std::string& text,
                                           const LaunchValues& known) {
  const double size = text.empty() ? 0 : evaluate_with(text, known);
  if (size == 0 || (fits_an_int(size) && size == std::floor(size))) return {};
  return Refusal{"kernel-shared", key,
                 fmt::format("{} is {}, which is no size", in_quotes(text), size),
                 "correct it, or round it with ceil()"};
}

void check_input_names(const Problem& problem) {
  const UserKernel& kernel = problem.kernel.value();
  std::vector<std::string_view> names;
  for (const Input& input : problem.inputs) names.emplace_back(input.name);
  std::vector<bool> is_read(names.size());
  for (const KernelArgument* argument : kernel.leaves()) {
    const auto fail = [&](const std::string& why) {
      throw InputError(fmt::format("kernel.arguments.{}: {}", argument->name, why));
    };
    if (argument->kind != ArgumentKind::texture && argument->kind != ArgumentKind::sampler) {
      if (!kernel.as_written() && std::ranges::count(names, argument->name) > 0)
        fail("an input has this name too; list only what follows the SOURCE parameters");
      continue;
    }
    if (argument->input.empty() && names.size() > 1)
      fail(fmt::format("say in `input` which it reads: {}", fmt::join(names, " or ")));
    const std::size_t input = problem.input_of(*argument);
    if (input == names.size()) {
      fail(fmt::format("no input is named {}; {}", in_quotes(argument->input),
                       suggestion(argument->input, names)));
    }
    if (argument->kind == ArgumentKind::texture) is_read[input] = true;
  }
  for (std::size_t i = 0; kernel.as_written() && names.size() > 1 && i < names.size(); ++i) {
    if (is_read[i]) continue;
    throw InputError(fmt::format(
        "inputs: no argument of kind texture reads {}; add one, or remove the input", names[i]));
  }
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
  // A parameter that may be a word has no value in expressions.
  Variant variant{.parameters = kernel.default_parameters()};
  for (const auto& [name, values] : kernel.parameters) {
    for (const ParameterValue& value : values) {
      if (!value.number()) variant.parameters.erase(name);
    }
  }
  const auto evaluate = [&](const std::string& key, const std::string& text, const Variant* with) {
    try {
      return evaluate_for_launch(text, problem, with);
    } catch (const InputError& error) {
      throw InputError(fmt::format("kernel.{}: in {}, {}", key, in_quotes(text), error.what()));
    }
  };
  for (const std::string& text : kernel.threads) evaluate("threads", text, &variant);
  for (const std::string& text : kernel.constraints) evaluate("constraints", text, &variant);
  if (!kernel.shared_bytes.empty()) evaluate("shared_bytes", kernel.shared_bytes, &variant);
  check_input_names(problem);
  const auto check_size = [&](const std::string& key, const std::string& text) {
    const double size = evaluate(key, text, nullptr);
    if (size >= 1 && size <= 0x1p40 && size == std::floor(size)) return;
    throw InputError(fmt::format("kernel.{}: {} is {}; give a whole number from 1 to 2^40", key,
                                 in_quotes(text), size));
  };
  for (const KernelArgument* argument : kernel.leaves()) {
    const std::string key = "arguments." + argument->name;
    for (const std::string& text : argument->value) evaluate(key + ".value", text, &variant);
    for (const std::string& text : argument->extent) check_size(key + ".extent", text);
    if (argument->kind == ArgumentKind::local) {
      evaluate(key + ".count", argument->count, &variant);
    } else if (!argument->count.empty()) {
      check_size(key + ".count", argument->count);
    }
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
      settings += fmt::format(", {}={}", name, value.text);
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
  for (const KernelArgument* argument : kernel.leaves()) {
    if (auto refusal = scalar_refusal(*argument, known)) return refusal;
    if (argument->kind != ArgumentKind::local) continue;
    const std::string key = fmt::format("kernel.arguments.{}.count", argument->name);
    if (auto refusal = shared_size_refusal(key, argument->count, known)) return refusal;
  }
  return shared_size_refusal("kernel.shared_bytes", kernel.shared_bytes, known);
}

std::int64_t dynamic_shared_bytes(const Problem& problem, const Variant& variant) {
  const std::string& text = problem.kernel.value().shared_bytes;
  return text.empty() ? 0 : std::llround(evaluate_for_launch(text, problem, &variant));
}

std::int64_t local_bytes(const KernelArgument& argument, const Problem& problem,
                         const Variant& variant) {
  return std::llround(evaluate_for_launch(argument.count, problem, &variant)) *
         block_bytes(argument.format);
}

Extent surface_box(const Problem& problem, const KernelArgument& argument) {
  if (argument.extent.empty()) return problem.output.box;
  Extent box{1, 1, 1};
  for (std::size_t axis = 0; axis < argument.extent.size(); ++axis) {
    const bool counts_layers = argument.layered && axis + 1 == argument.extent.size();
    box[counts_layers ? 2 : axis] =
        std::llround(evaluate_for_launch(argument.extent[axis], problem, nullptr));
  }
  return box;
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
