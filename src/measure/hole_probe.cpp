#include "measure/hole_probe.hpp"

#include <cmath>
#include <cstring>

#include "measure/input_bench.hpp"
#include "spec/problem_json.hpp"

namespace textune {

bool filter_skips_zero_weights(Device& device, KernelPool& kernels) {
  const Problem problem = parse_problem(
      R"({"image": {"extent": [3, 3], "format": "f32"}, "pattern": "warp",
          "sampler": {"filter": "linear", "skip_zero_weights": true}})");
  const std::array<float, 9> texels{NAN, NAN, NAN, NAN, 1, NAN, NAN, NAN, NAN};
  HostImage image{.image = problem.inputs[0].image, .levels = {Bytes(sizeof texels)}};
  std::memcpy(image.levels[0].data(), texels.data(), sizeof texels);
  InputBench bench(device, kernels, problem.inputs[0], image);
  const Method method{.storage = Storage::array, .fetch = Fetch::hardware};
  const StoragePlan plan = plan_storage(problem, 0, method, device.info(), Access::base_level);
  const Coordinate centre{.at = {1.5, 1.5}};
  return bench.sample(*bench.stage(plan), {&centre, 1})[0][0] == 1;
}

}  // namespace textune
