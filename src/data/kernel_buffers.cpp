#include "data/kernel_buffers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "data/file_array.hpp"
#include "data/problem_data.hpp"
#include "model/error.hpp"
#include "model/fingerprint.hpp"
#include "space/kernel_launch.hpp"

namespace textune {
namespace {

std::int64_t numbers_in(const std::vector<std::int64_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

/// An axis that seems to count the channels, where the last one doesn't.
std::optional<std::ptrdiff_t> leading_channel_axis(const std::vector<std::int64_t>& shape,
                                                   int channels) {
  const auto found = std::ranges::find(shape, channels);
  if (channels == 1 || found == shape.end() || shape.back() == channels) return std::nullopt;
  return found - shape.begin();
}

Bytes encoded_numbers(const KernelArgument& argument, const std::vector<double>& numbers,
                      std::int64_t elements) {
  const Format format = as_integer_format(argument.format);
  const bool exact =
      traits(format.scalar).kind != ChannelKind::floating && !traits(format.scalar).normalized;
  check_host_memory(elements * block_bytes(format), "kernel.arguments." + argument.name);
  Bytes bytes(elements * block_bytes(format));
  for (std::int64_t i = 0; i < elements; ++i) {
    Texel value{};
    for (int c = 0; c < format.channels; ++c) {
      value[c] = numbers[numbers.size() == 1 ? 0 : i * format.channels + c];
    }
    std::byte* element = &bytes[i * block_bytes(format)];
    encode(format, value, element);
    if (!exact || decode(format, element) == value) continue;
    throw InputError(fmt::format(
        "kernel.arguments.{}: element {} is {}, which no {} holds; correct it, or change the type",
        argument.name, i, fmt::join(value.begin(), value.begin() + format.channels, ", "),
        to_string(format)));
  }
  return bytes;
}

}  // namespace

std::int64_t buffer_elements(const Problem& problem, const KernelArgument& argument) {
  using Shape = std::vector<std::int64_t>;
  std::vector<std::pair<std::string, Shape>> given;
  if (!argument.data.empty())
    given.emplace_back("data: " + argument.data, table_shape(argument.data));
  if (argument.values.size() > 1) {
    given.emplace_back("values: the list", Shape{std::ssize(argument.values)});
  }
  const int channels = argument.format.channels;
  std::int64_t elements =
      given.empty() ? volume(problem.output.box) : ceil_div(numbers_in(given[0].second), channels);
  if (argument.kind == ArgumentKind::surface) elements = volume(surface_box(problem, argument));
  if (!argument.count.empty()) {
    elements = std::llround(evaluate_for_launch(argument.count, problem, nullptr));
  }
  if (!argument.expected.empty()) {
    given.emplace_back("expected: " + argument.expected, table_shape(argument.expected));
  }
  for (const auto& [what, shape] : given) {
    if (const auto axis = leading_channel_axis(shape, channels)) {
      throw InputError(fmt::format(
          "kernel.arguments.{}.{} has shape ({}), but an element of {} has its channels together; "
          "save numpy.moveaxis(a, {}, -1) if that axis counts them, or else a.ravel()",
          argument.name, what, fmt::join(shape, ", "), to_string(argument.format), *axis));
    }
    if (elements > 0 && numbers_in(shape) == elements * channels) continue;
    throw InputError(fmt::format(
        "kernel.arguments.{}.{} has shape ({}), but the buffer of {} has shape ({}, {}); change "
        "one of them, or the count",
        argument.name, what, fmt::join(shape, ", "), to_string(argument.format), elements,
        channels));
  }
  return elements;
}

Bytes initial_contents(const Problem& problem, const KernelArgument& argument) {
  const std::int64_t elements = buffer_elements(problem, argument);
  if (!argument.values.empty()) return encoded_numbers(argument, argument.values, elements);
  if (!argument.data.empty()) {
    return encoded_numbers(argument, load_table(argument.data).values, elements);
  }
  const Input random{
      .image = {.type = ImageType::d1, .extent = {elements, 1, 1}, .format = argument.format}};
  return load_input(random, Fingerprint().add(problem.seed, argument.name).value()).levels.front();
}

}  // namespace textune
