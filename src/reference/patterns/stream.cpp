#include "reference/patterns/pattern_parts.hpp"

namespace textune {

PatternModel stream_model(const Problem& problem, const ProblemData& /*data*/) {
  return {.fields = {{"unused", 0}},
          .taps = [input = problem.inputs.front()](const Extent& position) {
            return std::vector{texel_tap(input, position, 1.0F)};
          }};
}

}  // namespace textune
