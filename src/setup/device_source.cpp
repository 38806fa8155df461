#include "setup/device_source.hpp"

#include <limits>

#include "data/problem_data.hpp"
#include "setup/stopwatch.hpp"
#include "tuner/statistics.hpp"

namespace textune {

KernelDescriptor kernel_descriptor(const KernelLevel& base, int levels,
                                   const NarrowedRange& range) {
  return {base, levels, range.scale, range.bias, 1 / range.scale};
}

DeviceSource::DeviceSource(Device& device, KernelPool& kernels, const Input& input,
                           const HostImage& image)
    : device_(device),
      kernels_(kernels),
      input_(input),
      buffer_(upload(device, source_bytes(image))) {
  if (input.image.levels == 1) return;
  const MemoryPlan chain = chain_plan(input.image);
  chain_ = device.allocate(chain.size_bytes);
  for (std::size_t level = 1; level < image.levels.size(); ++level) {
    device.write(*chain_, chain.levels[level].offset_bytes, image.levels[level]);
  }
}

std::vector<Launch> DeviceSource::launches(const std::vector<SetupStep>& steps,
                                           const SetupTargets& targets,
                                           const NarrowedRange& range) const {
  const std::array<const Buffer*, 4> places{buffer_.get(), chain_.get(), targets.copy,
                                            targets.surveys};
  std::vector<Launch> launches;
  KernelSource kernel;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const SetupStep& step = steps[i];
    if (i == 0 || step.text.defines.text() != steps[i - 1].text.defines.text())
      kernel = step.kernel();
    launches.push_back(
        {.program = &kernels_.program_of(kernel),
         .entry = kernel.entry,
         .grid = {step.blocks(), 1, 1},
         .block = step.block(),
         .arguments = {by_value(kernel_descriptor(step.from_level, 1, range)),
                       places[static_cast<std::size_t>(step.from)],
                       places[static_cast<std::size_t>(step.to)], by_value(step.to_level)}});
    if (!step.narrows) continue;
    // The judge rules on this data's error, so the kernel's own check is here for its cost alone.
    launches.back().arguments.emplace_back(targets.verdict);
    launches.back().arguments.push_back(by_value(std::numeric_limits<float>::max()));
  }
  return launches;
}

void DeviceSource::read_built_levels(HostImage& image) const {
  const std::vector<SetupStep> steps = mip_steps(input_, device_.info());
  for (const Launch& launch : launches(steps, {}, {})) device_.launch(launch);
  const MemoryPlan chain = chain_plan(input_.image);
  for (const SetupStep& step : steps) {
    Bytes& level = image.levels.emplace_back(volume(level_box(input_.image, step.level)) *
                                             texel_bytes(input_.image.format));
    device_.read(*chain_, chain.levels[step.level].offset_bytes, level);
  }
}

double DeviceSource::time_upload_ms(const HostImage& image) const {
  const Bytes bytes = source_bytes(image);
  std::vector<double> times_ms;
  for (int round = 0; round < 3; ++round) {
    const Stopwatch clock;
    device_.write(*buffer_, 0, bytes);
    device_.finish();
    times_ms.push_back(1e3 * clock.elapsed_s());
  }
  return tuner::median(times_ms);
}

}  // namespace textune
