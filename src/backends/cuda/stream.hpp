#pragma once

#include <cstdint>

#include "backends/cuda/driver.hpp"

namespace textune::cuda {

/// A GPU's primary context and one stream in it, which can be held while work is queued.
class Stream {
 public:
  explicit Stream(CUdevice device);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// For a call that only queues work. Makes the context current on this thread.
  CUstream for_queueing();
  /// Before any call that may wait for the GPU, as allocating and loading do: ends a hold too.
  void before_blocking() noexcept;
  void finish();
  /// For destructors: waits, and leaves an error to the next call.
  void drain() noexcept;

  /// Queues `kernel`, which is kernels/device/hold_stream.cu, to keep later work waiting.
  void hold(CUfunction kernel);
  void release() noexcept;

  void start_timer();
  /// Ends a hold, and waits.
  double stop_timer_ms();

 private:
  /// In pinned memory that the GPU sees. Laid out as in the kernel.
  struct HoldState {
    std::uint32_t released;
    std::uint32_t timeouts_in_a_row;
  };

  void destroy() noexcept;

  CUdevice device_;
  CUcontext context_ = nullptr;
  CUstream stream_ = nullptr;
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
  /// For the call that creates it.
  Handle* out() { return &handle_; }

 private:
  Stream& stream_;
  CUresult (*free_)(Handle);
  Handle handle_{};
};

}  // namespace textune::cuda
