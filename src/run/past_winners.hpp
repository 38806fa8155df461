#pragma once

#include <filesystem>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "model/problem.hpp"
#include "model/variant.hpp"
#include "results/results.hpp"

namespace textune {

/// The winners of other problems, from this run and from earlier results, for a search to start
/// from. They are only hints, and each is measured like any variant. Threads may share this object.
class PastWinners {
 public:
  /// Throws InputError for a file that holds no results.
  void read(const std::filesystem::path& results_file);
  void add(const Best& best, std::span<const Case> cases, const std::string& device_name);

  /// The winners and best global variants of the few most similar problems, likeliest first.
  [[nodiscard]] std::vector<Variant> hints_for(const Problem& problem,
                                               const std::string& device_name) const;

 private:
  struct Record {
    std::vector<std::string> traits;  ///< The problem's id, split at its slashes.
    std::string device_name;
    std::vector<Variant> variants;
  };

  mutable std::mutex mutex_;
  std::vector<Record> records_;
};

}  // namespace textune
