#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure/kernel_arguments.hpp"
#include "measure/workbench.hpp"
#include "reference/default_tolerance.hpp"
#include "reference/judge.hpp"

namespace textune {

/// The user's own kernel on the device, and the check on what it writes.
class KernelWorkload {
 public:
  /// Sets a legal variant up for launching. Throws CompileError or DeviceError. Given a Shake for
  /// each input, the launch disturbs its fetches.
  using Stage = std::function<Trial(const Variant&, std::span<const Shake>)>;

  /// `problem` and `data` must outlive this. Throws InputError for bad data files.
  KernelWorkload(Device& device, const Problem& problem, const ProblemData& data, Stage stage);

  /// Sets the trial's grid and `reset`, and appends the arguments that follow those of the inputs.
  void complete(Trial& trial, const Variant& variant) { arguments_.complete(trial, variant); }

  /// Runs the plain global variant to get the expected values that no file gives. If `faults` says
  /// that this variant crashes or hangs, it is only marked as unusable for that.
  void make_plain_reference(bool faults);

  /// Runs the trial once, and fails it if what it writes is out of bounds or past the tolerance.
  /// `fetches` says how well each input is sampled.
  void verify(Trial& trial, const Variant& variant, std::span<const Judgement> fetches);

  /// Resets every buffer, runs the launch, and returns what it wrote.
  Outputs outputs_of(const Launch& launch);
  /// Says how the outputs of two runs with exact fetches differ, if it is by more than rounding
  /// explains for this kernel's `variant`.
  std::optional<std::string> difference_between(const Outputs& expected, const Outputs& actual,
                                                const Variant& variant);

 private:
  std::optional<std::string> run_checked(const Launch& launch, Outputs& outputs);
  std::optional<std::string> make_reference(const Variant& asking);
  std::span<const float> response(Disturbance disturbance, std::size_t output,
                                  const Variant& asking);
  FetchErrors fetch_errors(std::span<const Judgement> fetches);
  const std::vector<ValueScale>& input_scales();
  /// Returns the position of the first output that is past the tolerance, and how it differs.
  std::optional<std::pair<std::size_t, std::string>> first_difference(const Outputs& expected,
                                                                      const Outputs& actual,
                                                                      const Variant& variant,
                                                                      const FetchErrors& errors);
  std::optional<std::string> difference(const Outputs& actual, const Variant& variant,
                                        const FetchErrors& errors);
  const std::optional<std::string>& exact_twin_failure(const Variant& variant);

  Device& device_;
  const Problem& problem_;
  const ProblemData& data_;
  Stage stage_;
  KernelArguments arguments_;
  /// The expected values of each output, which are empty until there is a reference.
  Outputs expected_;
  std::optional<Variant> reference_;
  std::vector<Variant> failed_references_;
  std::vector<ValueScale> input_scales_;
  /// For each output, how far each of its values moves when the fetches are disturbed in that way.
  std::map<Disturbance, std::vector<std::vector<float>>> responses_;
  /// A variant's twin has its block and parameters, but fetches exactly. This holds what was wrong
  /// with each twin's output, if anything, by the twin's id.
  std::map<std::string, std::optional<std::string>> twin_faults_;
};

}  // namespace textune
