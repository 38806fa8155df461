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

  /// Sets the grid and `reset`, and appends the arguments that follow the inputs'.
  void complete(Trial& trial, const Variant& variant) { arguments_.complete(trial, variant); }

  /// Takes the expected values that no file gives from the plain global variant, unless it
  /// `faults`.
  void make_plain_reference(bool faults);

  /// Runs the trial once, and fails it if what it writes is out of bounds or past the tolerance.
  /// `fetches` says how well each input is sampled.
  void verify(Trial& trial, const Variant& variant, std::span<const Judgement> fetches);

  /// Runs the launch over fresh buffers.
  Outputs outputs_of(const Launch& launch);
  /// How two runs with exact fetches differ, by more than rounding explains in this kernel's
  /// `variant`.
  std::optional<std::string> difference_between(const Outputs& expected, const Outputs& actual,
                                                const Variant& variant);

 private:
  std::optional<std::string> run_checked(const Launch& launch, Outputs& outputs);
  std::optional<std::string> make_reference(const Variant& asking);
  std::span<const float> response(Disturbance disturbance, std::size_t output,
                                  const Variant& asking);
  FetchErrors fetch_errors(std::span<const Judgement> fetches);
  const std::vector<ValueScale>& input_scales();
  /// The first output that is past the tolerance, by its position, and how.
  std::optional<std::pair<std::size_t, std::string>> first_difference(const Outputs& expected,
                                                                      const Outputs& actual,
                                                                      const Variant& variant,
                                                                      const FetchErrors& errors);
  std::optional<std::string> difference(const Outputs& actual, const Variant& variant,
                                        const FetchErrors& errors);
  const std::optional<std::string>& fault_of_twin(const Variant& variant);

  Device& device_;
  const Problem& problem_;
  const ProblemData& data_;
  Stage stage_;
  KernelArguments arguments_;
  Outputs expected_;  ///< An output's is empty until there is a reference.
  std::optional<Variant> reference_;
  std::vector<Variant> failed_references_;
  std::vector<ValueScale> input_scales_;
  std::map<Disturbance, std::vector<std::vector<float>>> responses_;  ///< One for each output.
  std::map<std::string, std::optional<std::string>> twin_faults_;     ///< By the twin's id.
};

}  // namespace textune
