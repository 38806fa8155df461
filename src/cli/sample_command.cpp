#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>

#include "backends/discovery.hpp"
#include "cli/command.hpp"
#include "cli/spec_options.hpp"
#include "data/coordinates.hpp"
#include "data/problem_data.hpp"
#include "measure/workbench.hpp"
#include "reference/mip_chain.hpp"
#include "reference/misplacements.hpp"
#include "reference/sampler.hpp"
#include "run/sampling.hpp"
#include "space/legality.hpp"
#include "space/variant_settings.hpp"

namespace textune {
namespace {

struct SampleArguments {
  SpecOptions spec;
  DeviceOptions device;
  std::string at;
  std::string via = "ideal";
};

using SampleBatch = std::function<std::vector<Texel>(std::span<const Coordinate>)>;

/// Values print as the shortest text that reads back as the same double, and so the same float.
void print_samples(std::span<const Coordinate> coordinates, int channels,
                   const SampleBatch& sample) {
  constexpr std::size_t batch = 1 << 18;
  for (std::size_t first = 0; first < coordinates.size(); first += batch) {
    fmt::memory_buffer text;
    const std::size_t count = std::min(batch, coordinates.size() - first);
    for (const Texel& value : sample(coordinates.subspan(first, count))) {
      for (int c = 0; c < channels; ++c) {
        fmt::format_to(fmt::appender(text), "{}", std::isnan(value[c]) ? NAN : value[c]);
        text.push_back(c + 1 < channels ? ',' : '\n');
      }
    }
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
      throw InputError("can't write to standard output");
    }
  }
}

/// This waits until the data has loaded, so that a refusal is the only line.
void say_readings(const Problem& problem) {
  std::ranges::for_each(data_readings(problem), say_reading);
}

SpecProblem only_problem(Spec spec) {
  spec.on_reading(nullptr);
  // No device: the image that a spec means must not depend on --via.
  const SpecProblems problems = spec.problems(nullptr);
  if (problems.size() == 1) return problems[0];
  throw InputError(fmt::format(
      "{}: sweeps over {} problems, but sample takes one; give each swept key one value, in the "
      "spec or with a flag such as --format or --set KEY=VALUE",
      spec.name(), problems.size()));
}

int sample_on_host(const Problem& problem, std::span<const Coordinate> coordinates, bool nvidia) {
  const Input& input = problem.inputs.front();
  HostImage image = load_input(input, problem.seed);
  say_readings(problem);
  if (nvidia) {
    fmt::print(
        stderr,
        "These values come from a model of NVIDIA's texture units, not from a GPU.\n"
        "Real outputs confirm, to 8 bits of the result: point and linear filters in 1D, 2D and "
        "3D, and cubic ones in 2D, on unorm8 and f32 texels with wrap or clamp.\n"
        "Not confirmed: other formats and address modes, layers, cubes, mip levels, "
        "anisotropy, and the low bits of float results.\n");
  }
  if (!coordinates.empty() && coordinates.front().level_from != LevelFrom::base)
    build_levels(image);
  const auto sampler = nvidia ? sample_nvidia : sample_ideal;
  print_samples(coordinates, input.image.format.channels, [&](std::span<const Coordinate> batch) {
    std::vector<Texel> values;
    values.reserve(batch.size());
    for (const Coordinate& at : batch) values.push_back(sampler(image, input.sampler, at));
    return values;
  });
  return exit_fine;
}

int sample_on_device(const SampleArguments& arguments, const Problem& problem,
                     std::span<const Pins> pins, std::span<const Coordinate> coordinates) {
  const auto device =
      open_device(choose_device(arguments.device.device, arguments.device.require_gpu).id);
  const DeviceInfo& info = device->info();
  const Variant variant = sampling_variant(problem, pins, info, arguments.via == "texture");
  if (const auto refusal = refusal_of(problem, variant, info)) {
    fmt::print(stderr, "textune: {} can't sample this via {}: {}\n", info.id, arguments.via,
               refusal->message());
    return exit_check_failed;
  }
  Workbench workbench(*device, problem);
  say_readings(problem);
  fmt::print(stderr, "Sampled on {} ({}{}) by {}.\n", info.id, info.name,
             info.kind == DeviceKind::cpu ? ", a CPU" : "", describe(problem, variant));
  print_samples(
      coordinates, problem.output.format.channels,
      [&](std::span<const Coordinate> batch) { return workbench.sample(variant, batch); });
  return exit_fine;
}

int run_sample(const SampleArguments& arguments) {
  const SpecProblem given = only_problem(arguments.spec.load());
  const Input& input = given.problem.inputs.front();
  CoordinateFile file = read_coordinates(arguments.at, input.image.type);
  if (given.problem.inputs.size() > 1) {
    file.warnings.push_back(fmt::format("sampling the first input, \"{}\"", input.name));
  }
  if (auto shift = missed_centres(input.image, input.sampler, file.coordinates)) {
    file.warnings.push_back(arguments.at + ": " + *shift);
  }
  for (const std::string& line : file.warnings) fmt::print(stderr, "textune: note: {}\n", line);

  const Problem problem = sampler_only_problem(given.problem, file.level_from);
  if (arguments.via == "global" || arguments.via == "texture") {
    return sample_on_device(arguments, problem, given.pins, file.coordinates);
  }
  return sample_on_host(problem, file.coordinates, arguments.via == "nvidia");
}

}  // namespace

Command sample_command() {
  const auto arguments = std::make_shared<SampleArguments>();
  Command command{
      .name = "sample",
      .summary = "Print what a sampler returns at the coordinates in a CSV file",
      .example = "textune sample spec.json --at coordinates.csv --via nvidia",
      .options = {{"--at",
                   "CSV file with columns among x y z layer lod x_dx y_dx z_dx x_dy y_dy z_dy",
                   &arguments->at, true},
                  {"--via",
                   "ideal: float64 (default); nvidia: a model of NVIDIA's texture units; global, "
                   "texture: on the device",
                   &arguments->via,
                   false,
                   {"ideal", "nvidia", "global", "texture"}}},
      .run = [arguments] { return run_sample(*arguments); },
  };
  arguments->spec.add_to(command.options);
  arguments->device.add_to(command.options);
  return command;
}

}  // namespace textune
