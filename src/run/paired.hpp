#pragma once

#include "compare/comparison.hpp"
#include "measure/session.hpp"
#include "spec/spec.hpp"

namespace textune {

/// What one side measures, and the build that measures it.
struct PairedSide {
  Spec spec;
  WorkerOptions worker;
};

struct PairedResults {
  Results base;
  Results candidate;  ///< Its cases bear the base's ids, and their samples pair up in order.
};

/// Measures two builds, or two specs with as many problems, in two workers that take turns launch
/// by launch. Cases that `gate` finds slower or can't decide are timed again in further pairs of
/// workers, `most_pairs` at the most. Throws InputError where the specs don't pair up.
PairedResults run_paired(const PairedSide& base, const PairedSide& candidate,
                         const DeviceInfo& device, const GateOptions& gate,
                         std::optional<int> most_pairs = {});

}  // namespace textune
