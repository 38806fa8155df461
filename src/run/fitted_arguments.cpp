#include "run/fitted_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/kernel_buffers.hpp"
#include "model/array_shape.hpp"

namespace textune {
namespace {

/// No macro can have this name, so no parameter of the user's has it.
std::string given_value_name(const KernelArgument& argument, std::size_t index) {
  return fmt::format("given.{}.{}", argument.name, index);
}

bool is_sized_by_contents(const KernelArgument& argument) {
  return argument.count.empty() && argument.kind != ArgumentKind::surface &&
         (!argument.data.empty() || argument.values.size() > 1);
}

std::int64_t elements_without_contents(const Problem& problem, KernelArgument argument) {
  argument.data.clear();
  argument.values.clear();
  return buffer_elements(problem, argument);
}

/// The count that a buffer must have, or 0 where only a trial of the kernel can tell.
std::int64_t required_elements(const Problem& tuned, const Problem& problem, const Call& call,
                               const KernelArgument& argument) {
  if (!is_sized_by_contents(argument)) return elements_without_contents(problem, argument);
  const auto box_of = [](const Input& input) { return level_box(input.image); };
  if (!call.scalars.empty() || problem.output.box != tuned.output.box ||
      !std::ranges::equal(problem.inputs, tuned.inputs, {}, box_of, box_of))
    return 0;
  try {
    return buffer_elements(tuned, argument);
  } catch (const InputError&) {  // The file is gone, and the call makes up for that.
    return 0;
  }
}

void fit_given_buffer(std::int64_t required, const ArrayView& array, KernelArgument& argument) {
  const int channels = stored_words(argument.format);
  const std::int64_t elements = array.elements() / channels;
  const bool has_channels_last = channels == 1 || array.shape.size() == 1 ||
                                 (!array.shape.empty() && array.shape.back() == channels);
  if (!has_channels_last || array.elements() % channels != 0 ||
      (required != 0 && elements != required)) {
    throw InputError(fmt::format("{}: has shape {}; give {} elements of {}{}", argument.name,
                                 numpy_shape(array.shape),
                                 required != 0 ? std::to_string(required) : "whole",
                                 argument.type_name(), channels > 1 ? ", channels last" : ""));
  }
  if (argument.starts_filled()) argument.values = {0};
  argument.data.clear();
  if (argument.kind != ArgumentKind::surface) argument.count = std::to_string(elements);
}

void fit_buffer(const Problem& tuned, const Problem& problem, const Call& call,
                KernelArgument& argument) {
  argument.expected.clear();
  if (const auto given = call.arrays.find(argument.name); given != call.arrays.end()) {
    return fit_given_buffer(required_elements(tuned, problem, call, argument), given->second,
                            argument);
  }
  if (argument.starts_filled() && argument.data.empty() && argument.values.empty())
    throw ArgumentTypeError(argument.name + ": it was tuned with random contents; give its own");
  try {
    buffer_elements(problem, argument);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: the spec's contents can't serve here, so give it ({})",
                                 argument.name, error.what()));
  }
}

void fit_each(const Problem& tuned, const Problem& problem, const Call& call,
              std::vector<KernelArgument>& arguments) {
  for (KernelArgument& argument : arguments) {
    fit_each(tuned, problem, call, argument.members);
    if (argument.has_contents()) fit_buffer(tuned, problem, call, argument);
  }
}

void name_given_values(const Call& call, std::vector<KernelArgument>& arguments) {
  for (KernelArgument& argument : arguments) {
    name_given_values(call, argument.members);
    for (std::size_t i = 0; call.scalars.contains(argument.name) && i < argument.value.size(); ++i)
      argument.value[i] = given_value_name(argument, i);
  }
}

void check_scalar(const KernelArgument& argument, double value) {
  const ScalarTraits& type = traits(argument.format.scalar);
  const double highest = argument.is_long ? 0x1p53 - 1 : type.max_code();
  const double lowest = type.kind == ChannelKind::signed_integer ? -highest - 1 : 0;
  if (type.kind == ChannelKind::floating
          ? std::isfinite(value)
          : value == std::floor(value) && value >= lowest && value <= highest)
    return;
  throw InputError(fmt::format("{}: {} can't be passed as {}; give {}", argument.name, value,
                               argument.type_name(),
                               type.kind == ChannelKind::floating
                                   ? "a finite number"
                                   : fmt::format("a whole number from {} to {}", lowest, highest)));
}

}  // namespace

void fit_arguments(const Problem& tuned, const Call& call, Problem& problem) {
  fit_each(tuned, problem, call, problem.kernel.value().arguments);
}

Problem with_given_scalars(Problem problem, const Call& call) {
  name_given_values(call, problem.kernel.value().arguments);
  return problem;
}

void take_scalars(const Problem& problem, const Call& call, Variant& variant) {
  if (call.scalars.empty()) return;
  for (const KernelArgument* argument : problem.kernel.value().leaves()) {
    const auto given = call.scalars.find(argument->name);
    if (given == call.scalars.end()) continue;
    const std::vector<double>& numbers = given->second;
    if (numbers.size() != 1 && numbers.size() != argument->value.size()) {
      throw InputError(fmt::format("{}: {} numbers are given; give {}", argument->name,
                                   numbers.size(), argument->value.size()));
    }
    for (std::size_t i = 0; i < argument->value.size(); ++i) {
      const double value = numbers[numbers.size() == 1 ? 0 : i];
      check_scalar(*argument, value);
      variant.parameters[given_value_name(*argument, i)] = {fmt::format("{}", value)};
    }
  }
}

}  // namespace textune
