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

/// What a search may learn from the few most similar problems, likeliest first.
struct Lessons {
  struct Timed {
    Variant variant;
    std::optional<double> cost_ms;  ///< The objective. It is absent where the variant failed.
  };
  std::vector<Variant> winners;             ///< Each problem's winner, and its best global variant.
  std::vector<std::vector<Timed>> timings;  ///< Each problem has a list.
};

/// The cases of other problems, from this run and from earlier results. They only guide a search,
/// which measures each variant that it tries. Threads may share this object.
class PastTimings {
 public:
  /// Throws InputError for a file that holds no results.
  void read(const std::filesystem::path& results_file);
  void add(const Best& best, std::span<const Case> cases, const std::string& device_name);

  [[nodiscard]] Lessons lessons_for(const Problem& problem, const std::string& device_name) const;

 private:
  struct Record {
    std::vector<std::string> traits;  ///< The problem's id, split at its slashes.
    std::string device_name;
    std::vector<Variant> winners;
    std::vector<Lessons::Timed> timings;
  };

  mutable std::mutex mutex_;
  std::vector<Record> records_;
};

}  // namespace textune
