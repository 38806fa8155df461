#include "measure/pattern_workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "setup/pattern_call.hpp"

namespace textune {
namespace {

// After the output, to show a store that ran past its end.
constexpr std::int64_t output_guard_bytes = 4096;
constexpr std::uint8_t first_poison = 0xa5;
constexpr std::uint8_t second_poison = 0x5a;

}  // namespace

PatternWorkload::PatternWorkload(Device& device, const Problem& problem, const ProblemData& data)
    : device_(device),
      problem_(problem),
      image_(data.inputs[0]),
      model_(pattern_model(problem, data)),
      table_bytes_(std::ssize(std::as_bytes(std::span(model_.table)))) {
  if (model_.table.empty()) model_.table.resize(1);  // There are no empty buffers.
  table_ = upload(device, std::as_bytes(std::span(model_.table)));
  output_ = device.allocate(output_bytes(problem) + output_guard_bytes);
}

void PatternWorkload::complete(Launch& launch, const Variant& variant,
                               const StoragePlan& plan) const {
  complete_pattern_launch(launch, problem_, variant, plan, model_, *output_, *table_);
}

double PatternWorkload::fetches() const {
  return model_.fetches_per_output * static_cast<double>(volume(problem_.output.box));
}

ExpectedOutput& PatternWorkload::expected() {
  if (!expected_) expected_.emplace(problem_, image_, model_);
  return *expected_;
}

void PatternWorkload::run_poisoned(const Launch& launch, std::uint8_t poison) {
  read_back_.resize(output_bytes(problem_) + output_guard_bytes);
  device_.fill(*output_, std::ssize(read_back_), poison);
  device_.launch(launch);
  device_.read(*output_, 0, read_back_);
}

std::vector<std::size_t> PatternWorkload::texels_holding(std::uint8_t poison) const {
  const std::size_t size = block_bytes(problem_.output.format);
  const std::size_t end = output_bytes(problem_);
  const Bytes texel(size, std::byte{poison});
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < end; at += size) {
    const void* next = std::memchr(&read_back_[at], poison, end - at);
    if (next == nullptr) break;
    at = (static_cast<const std::byte*>(next) - read_back_.data()) / size * size;
    if (std::memcmp(&read_back_[at], texel.data(), size) == 0) found.push_back(at / size);
  }
  return found;
}

std::span<const std::byte> PatternWorkload::output_of(const Launch& launch) {
  run_poisoned(launch, first_poison);
  return std::span(read_back_).first(output_bytes(problem_));
}

OutputJudgement PatternWorkload::verify(const Launch& launch, const Arithmetic& arithmetic) {
  run_poisoned(launch, first_poison);
  const auto guard = std::span(read_back_).last(output_guard_bytes);
  if (std::ranges::count(guard, std::byte{first_poison}) != output_guard_bytes)
    return {"it wrote past the end of its output"};
  // A right result may look like one poison, but not like both.
  if (const auto suspects = texels_holding(first_poison); !suspects.empty()) {
    run_poisoned(launch, second_poison);
    std::vector<std::size_t> unwritten;
    std::ranges::set_intersection(suspects, texels_holding(second_poison),
                                  std::back_inserter(unwritten));
    if (!unwritten.empty()) {
      const Extent& box = problem_.output.box;
      const auto first = static_cast<std::int64_t>(unwritten[0]);
      return {fmt::format("{} outputs were never written, the first at ({}, {}, {})",
                          unwritten.size(), first % box[0], first / box[0] % box[1],
                          first / box[0] / box[1])};
    }
  }
  return expected().judge(arithmetic, std::span(read_back_).first(output_bytes(problem_)));
}

}  // namespace textune
