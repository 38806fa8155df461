#pragma once

#include <string>

#include "compare/comparison.hpp"

// A remedy is a shell command that would settle a comparison's undecided cases: this process's own
// command line, with more measurements. It is empty if no case is undecided.
namespace textune {

/// A results file with its name. A history has no results to time again, and leaves them null.
struct ComparedFile {
  std::string name;
  const Results* results = nullptr;
};

/// The command times the new side again in more processes. It times the base again too, if the
/// base's own kernel and data files are still on disk, unchanged.
std::string remedy_for_compare(const Comparison& comparison, const ComparedFile& base,
                               const ComparedFile& candidate);

std::string remedy_for_paired(const Comparison& comparison, const Results& candidate);

}  // namespace textune
