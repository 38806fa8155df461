#pragma once

#include <memory>
#include <string>
#include <vector>

#include "run/call_parameters.hpp"
#include "run/runner_choice.hpp"

namespace textune {

/// What one run used.
struct RunReport {
  std::string case_id;
  /// This says why plain global loads stood in for the case's variant. It is empty if they didn't.
  std::string fallback;
};

/// Runs a result's winner on the caller's arrays, of any size, in this process. Threads may share a
/// Runner, and then take turns. Its functions throw InputError, CompileError or DeviceError.
class Runner {
 public:
  /// Names a set of images that `keep` has copied to the device. No set has the number 0.
  using Binding = std::uint64_t;

  /// This may also throw UnavailableError.
  Runner(const Results& results, const RunnerRequest& request);
  ~Runner();

  [[nodiscard]] const DeviceInfo& device() const;
  /// There is a case for each size that was tuned, and a run takes the nearest.
  [[nodiscard]] const std::vector<Tuned>& cases() const;
  [[nodiscard]] const std::vector<CallParameter>& parameters() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// The arrays that `run` writes for this call, apart from the `inout` buffers that it gives.
  std::vector<OutputArray> outputs_of(const Call& call, Binding binding = 0);
  /// Fills `call.outputs`. An input after the first, a table or an argument that neither the call
  /// nor the binding has is as the spec gave it.
  RunReport run(const Call& call, Binding binding = 0);

  /// Copies the images in `call.arrays`, so that runs with the binding need no update. Without a
  /// binding it makes a new one, and otherwise it replaces that one's images.
  Binding keep(const Call& call, Binding binding = 0);
  /// Sets device memory aside for an output, until `release`. It also gives the memory's address.
  std::pair<Binding, std::uintptr_t> allocate(std::int64_t size_bytes);
  void release(Binding binding) noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace textune
