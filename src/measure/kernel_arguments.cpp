#include "measure/kernel_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "data/kernel_buffers.hpp"
#include "reference/buffer_comparison.hpp"

namespace textune {
namespace {

// The first is a NaN in every float type, so that a kernel which reads its output shows it.
constexpr std::byte nan_poison{0xff};
constexpr std::byte other_poison{0x5a};

/// Where each whole channel that holds nothing but the poison starts.
std::vector<std::size_t> poisoned_channels(const Bytes& contents, std::size_t channel_bytes) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < contents.size(); at += channel_bytes) {
    const void* next =
        std::memchr(&contents[at], std::to_integer<int>(nan_poison), contents.size() - at);
    if (next == nullptr) break;
    at = (static_cast<const std::byte*>(next) - contents.data()) / channel_bytes * channel_bytes;
    const auto channel = std::span(contents).subspan(at, channel_bytes);
    if (std::ranges::count(channel, nan_poison) == std::ssize(channel)) starts.push_back(at);
  }
  return starts;
}

}  // namespace

KernelArguments::KernelArguments(Device& device, const Problem& problem) : device_(device) {
  for (const KernelArgument* leaf : problem.kernel.value().leaves()) {
    const KernelArgument& argument = *leaf;
    if (!argument.has_contents()) continue;
    const std::int64_t size = buffer_elements(problem, argument) * block_bytes(argument.format);
    BufferArgument buffer{.argument = &argument, .on_device = GuardedBuffer(device, size)};
    if (argument.starts_filled()) {
      buffer.initial = initial_contents(problem, argument);
      buffer.on_device.write(buffer.initial);
      if (argument.is_written()) buffer.pristine = upload(device, buffer.initial);
    }
    if (argument.kind == ArgumentKind::surface) {
      buffer.array = device.create_array(surface_shape(problem, argument));
      buffer.surface = device.surface(*buffer.array);
    }
    if (argument.is_written()) written_.push_back(&argument);
    buffers_.push_back(std::move(buffer));
  }
}

ArgumentMemory KernelArguments::memory_of(const KernelArgument& argument) const {
  const BufferArgument& buffer = *std::ranges::find(buffers_, &argument, &BufferArgument::argument);
  return {&buffer.on_device.inside(), buffer.on_device.size_bytes(), buffer.surface.get()};
}

void KernelArguments::complete(Trial& trial) {
  for (const BufferArgument& buffer : buffers_) {
    if (buffer.argument->is_written()) trial.result.output_bytes += buffer.on_device.size_bytes();
    if (buffer.argument->starts_filled()) trial.result.table_bytes += buffer.on_device.size_bytes();
    if (!buffer.pristine) continue;
    trial.reset = [this] {
      for (const BufferArgument& each : buffers_) {
        if (each.pristine && each.array) {
          device_.copy_to_array({each.pristine.get()}, *each.array, 0);
        } else if (each.pristine) {
          device_.copy(*each.pristine, each.on_device.inside(), 0, each.on_device.size_bytes());
        }
      }
    };
  }
}

void KernelArguments::run_once(const Launch& launch, std::byte poison) {
  for (BufferArgument& buffer : buffers_) {
    GuardedBuffer& memory = buffer.on_device;
    buffer.initial.empty() ? memory.fill_inside(std::to_integer<std::uint8_t>(poison))
                           : memory.write(buffer.initial);
    if (buffer.array) device_.copy_to_array({&memory.inside()}, *buffer.array, 0);
  }
  device_.launch(launch);
  for (const BufferArgument& buffer : buffers_) {
    if (buffer.array) device_.copy_from_array(*buffer.array, buffer.on_device.inside());
  }
}

std::optional<std::string> KernelArguments::unwritten_output(const Launch& launch) {
  std::map<const BufferArgument*, std::vector<std::size_t>> suspects;
  for (const BufferArgument& buffer : buffers_) {
    if (buffer.argument->starts_filled()) continue;
    const int channel_bytes = traits(buffer.argument->format.scalar).bytes;
    auto starts = poisoned_channels(buffer.on_device.read(), channel_bytes);
    if (!starts.empty()) suspects[&buffer] = std::move(starts);
  }
  if (suspects.empty()) return {};
  // A result that only looks like the poison comes out the same over another.
  run_once(launch, other_poison);
  for (auto& [buffer, starts] : suspects) {
    const Format format = buffer->argument->format;
    const std::vector<std::size_t> again =
        poisoned_channels(buffer->on_device.read(), traits(format.scalar).bytes);
    std::vector<std::size_t> unwritten;
    std::ranges::set_difference(starts, again, std::back_inserter(unwritten));
    if (unwritten.empty()) continue;
    return fmt::format(
        "{} values of {} were never written or were read first, from element {} on; check "
        "kernel.threads, or give it {}",
        unwritten.size(), buffer->argument->name, unwritten.front() / block_bytes(format),
        buffer->array ? "values to start with" : "the kind inout");
  }
  return {};
}

std::optional<std::string> KernelArguments::run_checked(const Launch& launch) {
  run_once(launch, nan_poison);
  std::optional<std::string> misdeed;
  for (BufferArgument& buffer : buffers_) {
    const KernelArgument& argument = *buffer.argument;
    const double element_bytes = block_bytes(argument.format);
    if (const auto byte = buffer.on_device.out_of_bounds_offset()) {
      misdeed = fmt::format(
          "the kernel wrote out of bounds, at element {} of {}, which has {}; check its indices, "
          "or raise the count",
          std::floor(static_cast<double>(*byte) / element_bytes), argument.name,
          static_cast<double>(buffer.on_device.size_bytes()) / element_bytes);
    }
    if (argument.is_written() || std::memcmp(buffer.on_device.read().data(), buffer.initial.data(),
                                             buffer.initial.size()) == 0)
      continue;
    buffer.on_device.write(buffer.initial);  // Other variants are still being timed on it.
    misdeed = fmt::format("the kernel changed {}, of kind {}; give it the kind inout",
                          argument.name, name_of(argument.kind));
  }
  return misdeed ? misdeed : unwritten_output(launch);
}

void KernelArguments::run(const Launch& launch) {
  run_once(launch, nan_poison);
  device_.finish();
}

Outputs KernelArguments::outputs() const {
  Outputs numbers;
  for (const BufferArgument& buffer : buffers_) {
    if (buffer.argument->is_written())
      numbers.push_back(buffer_numbers(buffer.argument->format, buffer.on_device.read()));
  }
  return numbers;
}

}  // namespace textune
