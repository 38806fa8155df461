#pragma once

#include <cstdint>
#include <optional>

#include "backends/cuda/driver.hpp"

namespace textune::cuda {

/// A GPU's primary context and one stream in it. The stream can be held, which keeps queued work
/// from starting, so that the host's delays in queueing it don't show in a timing.
class Stream {
 public:
  explicit Stream(CUdevice device);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// Makes the context current, and returns the stream for a call that only queues work.
  CUstream for_queueing();
  /// Ends a hold, and makes the context current. Call it before anything that may wait for the GPU,
  /// as allocating and loading do.
  void before_blocking() noexcept;
  void finish();
  /// Waits like `finish`, but leaves any error to the next call, so that destructors can use it.
  void drain() noexcept;

  /// These are Device::enter and Device::leave.
  void enter(std::optional<std::uintptr_t> stream);
  void leave() noexcept;

  /// Queues `kernel`, from kernels/device/hold_stream.cu, so that later work waits for `release`.
  void hold(CUfunction kernel);
  void release() noexcept;

  void start_timer();
  /// Ends a hold, waits for the stream, and returns the device's time since `start_timer`.
  double stop_timer_ms();

 private:
  /// This lies in pinned memory that the GPU sees, and must match the struct in hold_stream.cu.
  struct HoldState {
    std::uint32_t released;
    std::uint32_t timeouts_in_a_row;
  };

  void destroy() noexcept;

  CUdevice device_;
  CUcontext context_ = nullptr;
  CUcontext callers_context_ = nullptr;
  CUstream own_stream_ = nullptr;
  CUstream stream_ = nullptr;  ///< Work goes here. It is the caller's stream, or else our own.
  /// This follows the work of the last visit, whose stream the caller may since have destroyed.
  CUevent left_ = nullptr;
  CUevent start_ = nullptr;
  CUevent stop_ = nullptr;
  volatile HoldState* hold_state_ = nullptr;
  CUdeviceptr hold_state_on_gpu_ = 0;
  std::uint32_t ticket_ = 0;
};

/// A driver handle that is freed once the stream's queued work, which may use it, is done.
template <class Handle>
class Owned {
 public:
  Owned(Stream& stream, CUresult (*free)(Handle)) : stream_(stream), free_(free) {
    stream.before_blocking();
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle_ == Handle{}) return;
    stream_.drain();
    free_(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  /// The address that the driver call which creates the handle writes it to.
  Handle* out() { return &handle_; }

 private:
  Stream& stream_;
  CUresult (*free_)(Handle);
  Handle handle_{};
};

}  // namespace textune::cuda
