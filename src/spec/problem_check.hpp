#pragma once

#include <map>
#include <set>
#include <string>

#include "model/device_info.hpp"
#include "spec/setting.hpp"
#include "spec/spec_files.hpp"

namespace textune {

/// Checks one spec's problems, and remembers the slow checks that have passed.
class ProblemCheck {
 public:
  /// `device` may be null. A null `files` means that no file is opened.
  ProblemCheck(std::string spec_name, const DeviceInfo* device, SpecFiles* files)
      : spec_name_(std::move(spec_name)), device_(device), files_(files) {}

  /// Checks a problem that `outline_problem` filled in, and gives it its output. Throws InputError.
  void complete(const Draft& draft, Problem& problem);
  /// Throws InputError for a pattern parameter that none of the checked problems has. In a sweep
  /// over patterns, it is enough that one of them has it.
  void refuse_unused_parameters() const;
  /// Up to about 20 lines that tell the user how the problems so far read their files.
  [[nodiscard]] const std::vector<std::string>& readings() const { return readings_; }

 private:
  void check_table_units(const Draft& draft, const Problem& problem, const TableShapes& tables);
  void note_readings(const Problem& problem, const TableShapes& tables);
  void check_against_files(const Draft& draft, const Problem& problem);
  void check_variants(const Draft& draft, const Problem& problem);
  void note_parameters(const Draft& draft, const Problem& problem);

  struct ParameterUse {
    bool used = false;
    Field field;
    const PatternKind* passed_over = nullptr;
  };

  std::string spec_name_;
  const DeviceInfo* device_;
  SpecFiles* files_;
  std::set<std::uint64_t> passed_;
  std::vector<std::string> readings_;
  std::map<const Place*, ParameterUse> parameters_;
};

}  // namespace textune
