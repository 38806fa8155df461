#pragma once

#include <memory>
#include <string>
#include <vector>

#include "emit/header.hpp"
#include "results/results.hpp"
#include "setup/device.hpp"

// Which of a file's cases a Runner runs, and where.
namespace textune {

struct RunnerRequest {
  /// A device's id, or the name of one of the results' devices. If it is empty, the device is one
  /// that the results come from, or else the default.
  std::string device;
  std::string case_id;  ///< If it is empty, each problem's winner is taken.
  /// Whether the winner is the case with the least update and launch together, as befits texels
  /// that are new at each call. Otherwise it is the one that the results name.
  bool counts_updates = false;
};

/// Throws InputError or UnavailableError.
std::unique_ptr<Device> open_device_for(const Results& results, const RunnerRequest& request);

/// One case for each size at which the results have the problem, from the device that is most like
/// `device`. Throws InputError if they hold several problems, and runtime_error if none has a
/// winner.
std::vector<Tuned> choose_cases(const Results& results, const RunnerRequest& request,
                                const DeviceInfo& device, std::vector<std::string>& warnings);

}  // namespace textune
