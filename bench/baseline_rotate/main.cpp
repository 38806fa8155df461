// Times each tuned global variant against the plain kernel in baseline-rotate.cl, in turns.
//   textune tune bench/baseline_rotate/spec.json -o rotate.json
//   textune-baseline-rotate rotate.json

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "backends/discovery.hpp"
#include "data/problem_data.hpp"
#include "measure/workbench.hpp"
#include "results/results.hpp"
#include "space/storage_plan.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"
#include "tuner/statistics.hpp"

namespace textune {

const std::map<std::string, std::string_view>& baseline_files();

namespace {

constexpr int rounds = 21;

// The plain kernel at the block shapes that people try first.
std::vector<Launch> plain_launches(const Program& program, const Problem& problem, const Buffer& in,
                                   const Buffer& out) {
  const Image& image = problem.inputs[0].image;
  const double angle = problem.pattern.number("angle") * std::numbers::pi / 180;
  std::vector<Launch> launches;
  for (const std::array<int, 3>& block : {std::array{16, 16, 1}, {32, 8, 1}, {64, 4, 1}}) {
    launches.push_back(
        {&program,
         "rotate_" + to_string(image.format),
         {ceil_div(image.extent[0], block[0]), ceil_div(image.extent[1], block[1]), 1},
         block,
         {&in, &out, by_value(static_cast<int>(image.extent[0])),
          by_value(static_cast<int>(image.extent[1])),
          by_value(static_cast<float>(std::cos(angle))),
          by_value(static_cast<float>(std::sin(angle)))}});
  }
  return launches;
}

std::vector<double> median_times_ms(Device& device, const std::vector<Launch>& launches) {
  std::vector<std::vector<double>> samples_ms(launches.size());
  for (const Launch& launch : launches) device.launch(launch);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < launches.size(); ++k)
      samples_ms[k].push_back(device.time(launches[k]).time_ms);
  }
  std::vector<double> medians(launches.size());
  std::ranges::transform(samples_ms, medians.begin(),
                         [](const auto& samples) { return tuner::median(samples); });
  return medians;
}

void race(const Case& tuned) {
  const auto device = open_device(tuned.device);
  const Problem problem = parse_problem(tuned.problem);
  Workbench workbench(*device, problem);
  const Trial trial = workbench.prepare(parse_variant(problem, tuned.variant));
  if (trial.result.status != Status::ok) throw std::runtime_error(trial.result.reason);

  const std::string_view shim =
      device->info().backend == "cuda" ? baseline_files().at("as_cuda.cuh") : "";
  const auto program =
      device->build(fmt::format("{}{}", shim, baseline_files().at("baseline-rotate.cl")), {});
  const auto in = upload(*device, load_input(problem.inputs[0], problem.seed).levels[0]);
  const auto out = device->allocate(output_bytes(problem));
  std::vector<Launch> launches = plain_launches(*program, problem, *in, *out);
  launches.push_back(trial.launch);

  const std::vector<double> times_ms = median_times_ms(*device, launches);
  const double plain_ms = *std::min_element(times_ms.begin(), times_ms.end() - 1);
  fmt::print("{:.2f}x  tuned {:.4g} ms, plain {:.4g} ms  {}  on {} ({})\n",
             plain_ms / times_ms.back(), times_ms.back(), plain_ms, tuned.id, device->info().name,
             name_of(device->info().kind));
}

}  // namespace
}  // namespace textune

int main(int count, char** words) try {
  if (count != 2)
    throw std::runtime_error("give the results of a tune of bench/baseline_rotate/spec.json");
  const textune::Results results = textune::read_results(words[1]);
  for (const textune::Case& measured : results.cases) {
    if (std::ranges::count(results.best, measured.id, &textune::Best::global) > 0)
      textune::race(measured);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "textune-baseline-rotate: %s\n", error.what());
  return 2;
}
