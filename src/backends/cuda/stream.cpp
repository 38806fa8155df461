#include "backends/cuda/stream.hpp"

#include <array>
#include <atomic>

namespace textune::cuda {

Stream::Stream(CUdevice device) : device_(device) {
  check(cu().DevicePrimaryCtxRetain(&context_, device), "cuDevicePrimaryCtxRetain");
  cu().CtxGetCurrent(&callers_context_);
  try {
    check(cu().CtxSetCurrent(context_), "cuCtxSetCurrent");
    check(cu().StreamCreate(&own_stream_, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
    stream_ = own_stream_;
    check(cu().EventCreate(&left_, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
    check(cu().EventCreate(&start_, CU_EVENT_DEFAULT), "cuEventCreate");
    check(cu().EventCreate(&stop_, CU_EVENT_DEFAULT), "cuEventCreate");
    void* pinned = nullptr;
    check(cu().MemHostAlloc(&pinned, sizeof(HoldState), CU_MEMHOSTALLOC_DEVICEMAP),
          "cuMemHostAlloc");
    hold_state_ = new (pinned) HoldState{};
    check(cu().MemHostGetDevicePointer(&hold_state_on_gpu_, pinned, 0),
          "cuMemHostGetDevicePointer");
  } catch (...) {
    destroy();
    throw;
  }
  cu().CtxSetCurrent(callers_context_);
}

Stream::~Stream() {
  drain();
  destroy();
}

void Stream::destroy() noexcept {
  if (hold_state_ != nullptr) cu().MemFreeHost(const_cast<HoldState*>(hold_state_));
  if (stop_ != nullptr) cu().EventDestroy(stop_);
  if (start_ != nullptr) cu().EventDestroy(start_);
  if (left_ != nullptr) cu().EventDestroy(left_);
  if (own_stream_ != nullptr) cu().StreamDestroy(own_stream_);
  cu().CtxSetCurrent(callers_context_);
  cu().DevicePrimaryCtxRelease(device_);
}

CUstream Stream::for_queueing() {
  check(cu().CtxSetCurrent(context_), "cuCtxSetCurrent");
  return stream_;
}

void Stream::before_blocking() noexcept {
  release();
  cu().CtxSetCurrent(context_);
}

void Stream::finish() {
  before_blocking();
  check(cu().StreamSynchronize(stream_), "waiting for the GPU");
}

void Stream::drain() noexcept {
  before_blocking();
  cu().StreamSynchronize(stream_);
}

void Stream::enter(std::optional<std::uintptr_t> stream) {
  cu().CtxGetCurrent(&callers_context_);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give a stream as a number.
  if (stream) stream_ = reinterpret_cast<CUstream>(*stream);
  check(cu().StreamWaitEvent(for_queueing(), left_, 0), "joining the stream");
}

void Stream::leave() noexcept {
  cu().EventRecord(left_, stream_);
  stream_ = own_stream_;
  cu().CtxSetCurrent(callers_context_);
}

void Stream::hold(CUfunction kernel) {
  // Where launches block, under a profiler or CUDA_LAUNCH_BLOCKING, every hold runs out. A busy
  // host can look the same for a while, so keep trying now and then.
  if (++ticket_ % 64 != 0 && hold_state_->timeouts_in_a_row >= 3) return;
  std::array<void*, 2> parameters{&hold_state_on_gpu_, &ticket_};
  check(cu().LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, for_queueing(), parameters.data(), nullptr),
        "holding the stream");
}

void Stream::release() noexcept {
  hold_state_->released = ticket_;
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void Stream::start_timer() { check(cu().EventRecord(start_, for_queueing()), "cuEventRecord"); }

double Stream::stop_timer_ms() {
  check(cu().EventRecord(stop_, for_queueing()), "cuEventRecord");
  finish();  // cuEventElapsedTime need not report a kernel's failure.
  float ms = 0;
  check(cu().EventElapsedTime(&ms, start_, stop_), "cuEventElapsedTime");
  return ms;
}

}  // namespace textune::cuda
