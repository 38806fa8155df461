#include "run/abler_device.hpp"

#include <algorithm>

#include "backends/discovery.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

struct UnmetWish {
  Problem problem;
  Pins pins;
  std::string why;
};

std::vector<UnmetWish> unmet_wishes(const SpecProblems& problems, const DeviceInfo& device) {
  constexpr std::size_t most_looked_at = 2000;
  std::vector<UnmetWish> unmet;
  const std::size_t count = std::min(problems.size(), most_looked_at);
  for (std::size_t i = 0; i < count; ++i) {
    auto [problem, wishes] = problems[i * problems.size() / count];
    const char* storage = problem.inputs[0].image.levels > 1 ? "mipmapped" : "array";
    if (wishes.empty())
      wishes.push_back({{"storage", storage}, {"fetch", "hardware"}, {"level_choice", "hardware"}});
    for (const Pins& pins : wishes) {
      const auto refusal = refusal_of(problem, complete_variant(problem, pins, device), device);
      if (refusal && refusal->rule.starts_with("device-") && refusal->rule != "device-memory")
        unmet.push_back({problem, pins, refusal->why});
    }
  }
  return unmet;
}

}  // namespace

std::optional<AblerDevice> find_abler_device(Spec spec, const DeviceInfo& device) {
  spec.on_reading(nullptr);
  const std::vector<UnmetWish> unmet = unmet_wishes(spec.problems(&device), device);
  if (unmet.empty()) return std::nullopt;
  std::optional<AblerDevice> best;
  std::pair<bool, std::size_t> best_merit;
  for (const DeviceInfo& other : discover_devices().devices) {
    std::vector<const UnmetWish*> met;
    for (const UnmetWish& wish : unmet) {
      if (!refusal_of(wish.problem, complete_variant(wish.problem, wish.pins, other), other))
        met.push_back(&wish);
    }
    const std::pair merit(other.kind == DeviceKind::gpu, met.size());
    if (met.empty() || merit <= best_merit) continue;
    best = {other, met.front()->why};
    best_merit = merit;
  }
  return best;
}

}  // namespace textune
