#include "reference/patterns/pattern_parts.hpp"

namespace textune {

PatternModel lookup_model(const Problem& problem, const ProblemData& /*data*/) {
  const Input& input = problem.inputs.front();
  const ImageType type = input.image.type;
  const int fetches = problem.pattern.integer("fetches");
  const bool clustered = problem.pattern.text("access") == "clustered";
  const bool walk = problem.pattern.text("access") == "walk";
  // A place runs from -range to range, and sigma is a share of that whole span.
  const auto spread = static_cast<float>(2 * problem.pattern.number("sigma"));
  const std::int32_t seed = kernel_seed(problem);

  const Point centre = centre_of(input.image.extent);
  Point unit{};
  for (int axis = 0; axis < 3; ++axis) unit[axis] = (centre[axis] - 0.5) / KernelRandom::range;
  const auto maps = axis_maps(texels_to_sampler(input) * translation(centre) * scaling(unit));

  PatternModel model{.table = {0}, .fetches_per_output = static_cast<double>(fetches)};
  add_axis_fields(model, maps);
  model.fields.insert(model.fields.end(), {{"spread", spread}, {"seed", seed}});
  model.taps = [=](const Extent& position) {
    KernelRandom own(seed, position);
    KernelRandom cluster(~seed, {position[0] / 32, position[1], position[2]});
    RoundedPoint place;
    for (int axis = 0; walk && axis < dimensions(type); ++axis) place[axis] = own.next();
    std::vector<Tap> taps;
    for (int fetch = 0; fetch < fetches; ++fetch) {
      RoundedPoint at;
      for (int axis = 0; axis < dimensions(type); ++axis) {
        const Rounded random = own.next();
        if (clustered) {
          place[axis] = cluster.next() * (Rounded(1.0F) - spread) + random * spread;
        } else if (walk) {
          const Rounded next = place[axis] + random * spread;
          place[axis] = lesser(greater(next, -KernelRandom::range), KernelRandom::range);
        } else {
          place[axis] = random;
        }
        at[axis] = maps[axis](place[axis]);
      }
      taps.push_back(tap_at(type, at, position[2], Rounded(1.0F) / static_cast<float>(fetches)));
    }
    return taps;
  };
  return model;
}

}  // namespace textune
