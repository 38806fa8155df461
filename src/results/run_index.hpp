#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "results/run_summary.hpp"

namespace textune {

/// A device's name, back end and kind. Times are comparable where these agree, whatever the ids:
/// the same card may be cuda:0 or cuda:3.
std::string device_model(const DeviceInfo& device);

/// Finds the counterparts of another run's cases in one run, which must outlive the index.
class RunIndex {
 public:
  /// `aliases` lets one device model stand for another. Throws InputError for a case listed twice.
  explicit RunIndex(const RunSummary& run, const std::map<std::string, std::string>& aliases = {});

  /// The model of the device that a case of the indexed run ran on.
  [[nodiscard]] const std::string& model(const CaseSummary& own) const;

  /// Finds the case with `other`'s id on a device of that model, or returns null. Of several such
  /// devices, the one with `other`'s device id is preferred.
  [[nodiscard]] const CaseSummary* same_case(const std::string& model,
                                             const CaseSummary& other) const;
  [[nodiscard]] const CaseSummary* winner(const std::string& model, const CaseSummary& other) const;
  /// Finds any case of `other`'s problem on a device of that model.
  [[nodiscard]] const CaseSummary* same_problem(const std::string& model,
                                                const CaseSummary& other) const;

 private:
  using Lookup = std::unordered_multimap<std::string_view, const CaseSummary*>;
  [[nodiscard]] const CaseSummary* find(const Lookup& lookup, std::string_view key,
                                        const std::string& model, const std::string& device) const;

  std::map<std::string, std::string> models_;  ///< This maps each device id to its model.
  Lookup cases_;
  Lookup winners_;
  Lookup problems_;
};

}  // namespace textune
