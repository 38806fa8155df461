#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "results/run_summary.hpp"

namespace textune {

/// What makes two devices' times comparable. Ids don't: the same card may be cuda:0 or cuda:3.
std::string device_model(const DeviceInfo& device);

/// Finds the counterparts of another run's cases in this one. The run must outlive it.
class RunIndex {
 public:
  /// `aliases` lets one model stand for another. Throws InputError for a case listed twice.
  explicit RunIndex(const RunSummary& run, const std::map<std::string, std::string>& aliases = {});

  /// Of a case of this run.
  [[nodiscard]] const std::string& model(const CaseSummary& own) const;

  /// On that model; of several such devices, on the one with the other case's device id.
  [[nodiscard]] const CaseSummary* same_case(const std::string& model,
                                             const CaseSummary& other) const;
  [[nodiscard]] const CaseSummary* winner(const std::string& model, const CaseSummary& other) const;
  /// Any case of the other's problem.
  [[nodiscard]] const CaseSummary* same_problem(const std::string& model,
                                                const CaseSummary& other) const;

 private:
  using Lookup = std::unordered_multimap<std::string_view, const CaseSummary*>;
  [[nodiscard]] const CaseSummary* find(const Lookup& lookup, std::string_view key,
                                        const std::string& model, const std::string& device) const;

  std::map<std::string, std::string> models_;  ///< By device id.
  Lookup cases_;
  Lookup winners_;
  Lookup problems_;
};

}  // namespace textune
