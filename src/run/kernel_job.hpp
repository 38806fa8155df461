#pragma once

#include <deque>
#include <optional>

#include "measure/guarded_buffer.hpp"
#include "run/array_view.hpp"
#include "run/staging.hpp"
#include "setup/kernel_call.hpp"

namespace textune {

/// The arguments of a user's kernel, for the calls that have one set of shapes.
class KernelJob {
 public:
  /// `problem` is `tuned` as `call` fits it. `tuned` must outlive this. Throws InputError.
  KernelJob(Device& device, KernelPool& kernels, const Problem& tuned, const Problem& problem,
            const Call& call);

  [[nodiscard]] std::vector<OutputArray> outputs() const { return outputs_; }
  /// The first run tries the kernel out, and throws InputError if it doesn't suit these sizes.
  void run(const Staging& staging, const Call& call);

 private:
  struct Surface {
    std::unique_ptr<Array> array;
    std::unique_ptr<Texture> view;
  };
  /// One argument that has contents.
  struct Slot {
    const KernelArgument* argument = nullptr;
    std::int64_t size_bytes = 0;
    std::unique_ptr<Buffer> initial;  ///< These are the spec's contents, where the call gives none.
    std::optional<GuardedBuffer> guarded;
    bool holds_initial = false;  ///< Whether `guarded` has those contents now.
    std::unique_ptr<Buffer> borrowed;
    Surface surface;

    [[nodiscard]] const Buffer& buffer() const { return borrowed ? *borrowed : guarded->inside(); }
  };

  [[nodiscard]] ArraySides shape_of(const KernelArgument& argument, std::int64_t elements) const;
  [[nodiscard]] Surface make_surface(const ArrayShape& shape) const;
  void guard(Slot& slot, const Variant& variant) const;
  /// Gives the slot's buffer what it should hold before a launch.
  void load(Slot& slot, const Call& call) const;
  void launch(const Staging& staging, const Call& call);

  // kernel_trial.cpp has the rest.
  /// Refuses a kernel that leaves its buffers at these sizes, or leaves an output unwritten.
  void try_out(const Staging& staging, const Call& call);
  void try_surfaces(const Staging& staging, const Call& call);
  void prepare_trial(const Variant& variant, const Call& call, bool second);
  std::vector<Bytes> trial_outputs(const Staging& staging, const Call& call, bool second);
  /// How many times more threads are launched along each axis than the spec asks for.
  [[nodiscard]] std::array<double, 3> overshoot(const Variant& variant) const;
  [[noreturn]] void refuse_sizes(const Variant& variant, const std::string& misdeed) const;

  Device& device_;
  KernelPool& kernels_;
  const Problem& tuned_;
  Problem problem_;
  std::deque<Slot> slots_;
  std::vector<OutputArray> outputs_;
  /// Each struct in constant memory, with the bytes that its buffer holds.
  std::map<std::string, std::pair<Bytes, std::unique_ptr<Buffer>>> structs_;
  bool is_tried_ = false;
};

}  // namespace textune
