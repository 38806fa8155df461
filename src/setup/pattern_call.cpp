#include "setup/pattern_call.hpp"

#include <algorithm>

#include "space/launch_plan.hpp"

namespace textune {

void complete_pattern_launch(Launch& launch, const Problem& problem, const Variant& variant,
                             const StoragePlan& plan, const PatternModel& model,
                             const Buffer& output, const Buffer& table) {
  launch.grid = pattern_grid(problem, variant);
  if (plan.method.fetch == Fetch::tile)
    launch.arguments.push_back(by_value(plan_tile(problem, variant, plan).start));
  std::array<std::int32_t, 4> box{};
  std::ranges::copy(problem.output.box, box.begin());
  Bytes fields(4 * model.fields.size());
  for (std::size_t i = 0; i < model.fields.size(); ++i)
    std::visit([&](auto value) { std::memcpy(&fields[4 * i], &value, 4); }, model.fields[i].value);
  launch.arguments.insert(launch.arguments.end(), {&output, by_value(box), fields, &table});
}

}  // namespace textune
