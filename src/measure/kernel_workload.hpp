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

  /// Says how well a legal variant samples each input, or nothing if it samples one wrongly.
  using JudgeFetches = std::function<std::optional<std::vector<Judgement>>(const Variant&)>;

  /// `problem` and `data` must outlive this. Throws InputError for bad data files.
  KernelWorkload(Device& device, const Problem& problem, const ProblemData& data, Stage stage,
                 JudgeFetches judge_fetches);

  KernelArguments& arguments() { return arguments_; }

  /// Runs the plain global variant, and a kernel that is taken as written untouched too, to get the
  /// expected values that no file gives. If `faults` says that they crash or hang, they are only
  /// marked as unusable for that.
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
  /// Returns the first of `usual` and `shaped` that runs well, or else sets `failure`.
  std::optional<Variant> run_either(const Variant& usual, const Variant& shaped, Outputs& outputs,
                                    std::optional<std::string>& failure);
  std::optional<std::string> make_reference(const Variant& asking);
  void make_untouched_reference(const Variant& asking);
  /// Returns true if the untouched kernel's output settles the trial's status.
  bool judge_by_untouched(Case& result, const Outputs& actual, const Variant& variant);
  const std::optional<std::string>& redirection_failure();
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
  JudgeFetches judge_fetches_;
  KernelArguments arguments_;
  /// The expected values of each output, which are empty until there is a reference.
  Outputs expected_;
  std::optional<Variant> reference_;
  /// What a kernel that is taken as written gives untouched, where the device can run it so.
  struct Untouched {
    Outputs outputs;
    std::vector<Judgement> fetches;
    bool was_compared = false;  ///< With the plain global variant, which gave this `failure`.
    std::optional<std::string> failure;
  };
  std::optional<Untouched> untouched_;
  std::vector<Variant> failed_references_;
  std::vector<ValueScale> input_scales_;
  /// For each output, how far each of its values moves when the fetches are disturbed in that way.
  std::map<Disturbance, std::vector<std::vector<float>>> responses_;
  /// A variant's twin has its block and parameters, but fetches exactly. This holds what was wrong
  /// with each twin's output, if anything, by the twin's id.
  std::map<std::string, std::optional<std::string>> twin_faults_;
};

}  // namespace textune
