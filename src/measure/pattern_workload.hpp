#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/judge.hpp"
#include "setup/device.hpp"
#include "space/storage_plan.hpp"

namespace textune {

/// A built-in pattern on the device: its arguments, and the check on its output.
class PatternWorkload {
 public:
  /// `problem` and `data` must outlive this.
  PatternWorkload(Device& device, const Problem& problem, const ProblemData& data);

  [[nodiscard]] const PatternModel& model() const { return model_; }
  /// Sets the launch's grid, and appends the arguments that follow those of the input.
  void complete(Launch& launch, const Variant& variant, const StoragePlan& plan) const;
  [[nodiscard]] double fetches() const;
  [[nodiscard]] std::int64_t table_bytes() const { return table_bytes_; }

  /// The float64 reference, made on first use. The image must have all its levels by then.
  ExpectedOutput& expected();
  /// Runs the launch and judges its output, which is first filled so that unwritten texels show.
  OutputJudgement verify(const Launch& launch, const Arithmetic& arithmetic);
  /// Runs the launch, and gives what it wrote, which is valid until the next run.
  std::span<const std::byte> output_of(const Launch& launch);

 private:
  void run_poisoned(const Launch& launch, std::uint8_t poison);
  [[nodiscard]] std::vector<std::size_t> texels_holding(std::uint8_t poison) const;

  Device& device_;
  const Problem& problem_;
  const HostImage& image_;
  PatternModel model_;
  std::int64_t table_bytes_;
  std::unique_ptr<Buffer> table_;
  /// All variants share the output buffer, so that none has the luckier address.
  std::unique_ptr<Buffer> output_;
  Bytes read_back_;
  std::optional<ExpectedOutput> expected_;
};

}  // namespace textune
