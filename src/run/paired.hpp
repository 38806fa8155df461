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
  /// These cases have the base's ids, and their samples pair up with the base's in order.
  Results candidate;
};

/// Measures two builds, or two specs with equally many problems, in two workers that take turns
/// launch by launch. Cases that `gate` finds slower or can't decide are timed again in further
/// pairs of workers, up to `most_pairs`. Throws InputError where the specs don't pair up.
PairedResults run_paired(const PairedSide& base, const PairedSide& candidate,
                         const DeviceInfo& device, const GateOptions& gate,
                         std::optional<int> most_pairs = {});

}  // namespace textune
