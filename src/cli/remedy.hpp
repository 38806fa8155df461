#pragma once

#include <string>

#include "compare/comparison.hpp"

// The shell command that would settle a comparison's undecided cases. Each is empty where there are
// none, and otherwise repeats this process's own command line with more evidence.
namespace textune {

/// A results file with its name. A history has no results to time again, and leaves them null.
struct ComparedFile {
  std::string name;
  const Results* results = nullptr;
};

/// Times the new side again in more processes, and the base too where its kernels still lie apart.
std::string remedy_for_compare(const Comparison& comparison, const ComparedFile& base,
                               const ComparedFile& candidate);

std::string remedy_for_paired(const Comparison& comparison, const Results& candidate);

}  // namespace textune
