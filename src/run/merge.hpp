#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace textune {

struct NamedResults {
  std::string name;  ///< The name that a complaint gives the file.
  Results results;
};

struct Merged {
  /// If several files have the same case, the first file's is kept.
  Results results;
  /// A line for each missing or duplicate shard, and each other reason to doubt the whole.
  std::vector<std::string> complaints;
  std::vector<std::string> notes;
};

/// Joins shards or devices. Different devices with one id, such as two hosts' cuda:0, are kept
/// apart as cuda:0 and cuda:0#2.
Merged merge_results(std::vector<NamedResults> parts);

}  // namespace textune
