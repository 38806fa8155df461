#pragma once

#include <string>

#include "results/results.hpp"
#include "spec/spec.hpp"

namespace textune {

/// Where the run's device lacks what the spec sweeps and another device has it, this prints the
/// command for that device to stderr. `output` is the run's results file, if it has one.
void advise_abler_device(const Spec& spec, const Results& results, const std::string& output);

}  // namespace textune
