#pragma once

#include <string>
#include <vector>

#include "codegen/emit/header.hpp"
#include "io/results.hpp"

namespace textune {

struct Selection {
  std::vector<Tuned> results;  ///< The list is empty if no problem has a winner.
  std::vector<std::string> warnings;
};

/// Chooses what an emitted header holds: the case `case_id` on every device that ran it or, without
/// an id, the first problem's winners at all its sizes and on all devices. Throws InputError.
Selection select_for_header(const Results& results, const std::string& case_id, Backend language);

}  // namespace textune
