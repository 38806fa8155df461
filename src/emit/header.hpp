#pragma once

#include <optional>
#include <string>
#include <vector>

#include "codegen/data_check.hpp"
#include "emit/header_language.hpp"
#include "model/device_info.hpp"
#include "model/problem.hpp"
#include "model/variant.hpp"
#include "reference/pattern_model.hpp"

namespace textune {

/// What the header holds one input's data to. kernels/emit/types.h explains the fields.
struct DataLimit {
  double max_error = 0;
  double filter_share = 1;
  double familiar_bound = 0;
};

/// One tuned result that a header can choose at run time.
struct Tuned {
  Problem problem;
  Variant variant;
  DeviceInfo measured_on;
  DeviceInfo target;  ///< What the code is planned for. The variant is legal on it.
  std::string case_id;
  double time_ms = 0;
  PatternModel model;             ///< Empty for the user's own kernel.
  std::vector<DataLimit> limits;  ///< One for each input.
  /// The text of the user's own kernel, where its file can still be read.
  std::optional<std::string> kernel_text;
};

/// The check that a header makes. It may run on another device than `target`, so it counts on no
/// more than 8 bits of a filter's weights.
DataCheck header_check(const Input& input, const StoragePlan& plan, DeviceInfo target);

struct HeaderOptions {
  std::string name;  ///< This C identifier starts each of the header's names.
  /// Whether to hold the fallback even where the winners serve every size without it.
  bool always_falls_back = false;
};

/// The text of a header. The results all have one meaning.
std::string emitted_header(const std::vector<Tuned>& results, const HeaderLanguage& language,
                           const HeaderOptions& options);

/// The text of the file that is included after a kernel that is taken as written. It is empty where
/// the header needs none.
std::string closing_header(const Problem& problem, const HeaderLanguage& language,
                           const std::string& name);

}  // namespace textune
