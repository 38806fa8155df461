#include "stand_in/driver/context.hpp"

#include <chrono>
#include <mutex>
#include <optional>

#include "stand_in/driver/faults.hpp"
#include "stand_in/driver/memory.hpp"
#include "stand_in/gpu_users.hpp"
#include "stand_in/settings.hpp"

namespace stand_in {
namespace {

struct Stream : Object {};
struct Event : Object {
  bool timed = true;
  bool recorded = false;
  std::optional<long long> reached_ns;
};

bool driver_started = false;
thread_local Context* current_context = nullptr;
thread_local Failure last_failure{CUDA_SUCCESS};

Context& primary_context(CUdevice gpu) {
  // Never destroyed: a program may still free its resources while it exits.
  static auto& contexts = *new std::map<CUdevice, Context>;
  require(gpu >= 0 && gpu < gpu_count(), "no such GPU", CUDA_ERROR_INVALID_DEVICE);
  contexts[gpu].gpu = gpu;
  return contexts[gpu];
}

void check_stream(const Context& context, CUstream stream) {
  if (stream != nullptr && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD)
    context.find<Stream>(stream);
}

}  // namespace

long long clock_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Context::enqueue(CUstream stream, std::function<void()> command) {
  check_stream(*this, stream);
  queue.push_back(std::move(command));
}

void Context::drain() {
  if (queue.empty()) return;
  expose_memory(*this, true);
  try {
    for (const auto& command : queue) command();
  } catch (const Failure& failure) {
    sticky = failure;
  }
  queue.clear();
  expose_memory(*this, false);
  if (sticky.code != CUDA_SUCCESS) throw Failure(sticky);
}

CUresult with_driver(const std::function<void()>& body) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  try {
    require(driver_started, "cuInit has not succeeded", CUDA_ERROR_NOT_INITIALIZED);
    body();
    return CUDA_SUCCESS;
  } catch (const Failure& failure) {
    last_failure = failure;
    return failure.code;
  }
}

CUresult with_context(const std::function<void(Context&)>& body) {
  return with_driver([&] {
    require(current_context != nullptr && current_context->retains > 0,
            "this thread has no current context", CUDA_ERROR_INVALID_CONTEXT);
    if (current_context->sticky.code != CUDA_SUCCESS) throw Failure(current_context->sticky);
    body(*current_context);
  });
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuInit(unsigned Flags) {
  if (Flags != 0) return CUDA_ERROR_INVALID_VALUE;
  if (const int error = number_setting("INIT_ERROR", 0)) return static_cast<CUresult>(error);
  driver_started = gpu_count() > 0;
  return driver_started ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

// The real driver gives one fixed phrase for each code. Naming the broken rule saves a search.
CUresult cuGetErrorString(CUresult error, const char** pStr) {
  *pStr = error == last_failure.code ? last_failure.why.c_str() : "the stand-in was told to fail";
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* pctx, CUdevice dev) {
  return with_driver([&] {
    const bool exclusive = number_setting("COMPUTE_MODE", 0) == CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
    require(!exclusive || other_gpu_users().empty(), "another process has the GPU",
            CUDA_ERROR_DEVICE_UNAVAILABLE);
    note_gpu_user();
    ++primary_context(dev).retains;
    *pctx = reinterpret_cast<CUcontext>(&primary_context(dev));
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev) {
  return with_driver([&] {
    Context& context = primary_context(dev);
    require(context.retains > 0, "the context is not retained", CUDA_ERROR_INVALID_CONTEXT);
    if (--context.retains > 0) return;
    context.queue.clear();
    context.textures.clear();
    context.objects.clear();
    context.memory.clear();  // A sticky error stays: only a new process is rid of it.
  });
}

CUresult cuCtxSetCurrent(CUcontext ctx) {
  return with_driver([&] { current_context = reinterpret_cast<Context*>(ctx); });
}

CUresult cuCtxGetCurrent(CUcontext* pctx) {
  return with_driver([&] { *pctx = reinterpret_cast<CUcontext>(current_context); });
}

CUresult cuStreamCreate(CUstream* phStream, unsigned Flags) {
  return with_context([&](Context& context) {
    require(Flags <= CU_STREAM_NON_BLOCKING, "unknown stream flags");
    *phStream = context.add<CUstream>(std::make_shared<Stream>());
  });
}

CUresult cuStreamDestroy(CUstream hStream) {
  return with_context(
      [&](Context& context) { context.objects.erase(context.find<Stream>(hStream).get()); });
}

CUresult cuStreamSynchronize(CUstream hStream) {
  return with_context([&](Context& context) {
    trace_call("cuStreamSynchronize", hStream);
    check_stream(context, hStream);
    context.drain();
  });
}

// All streams share one queue, so the event is already ahead of whatever follows.
CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags) {
  return with_context([&](Context& context) {
    trace_call("cuStreamWaitEvent", hStream);
    require(Flags == 0, "the stand-in has no graphs");
    check_stream(context, hStream);
    context.find<Event>(hEvent);
  });
}

CUresult cuEventCreate(CUevent* phEvent, unsigned Flags) {
  return with_context([&](Context& context) {
    const auto event = std::make_shared<Event>();
    event->timed = (Flags & CU_EVENT_DISABLE_TIMING) == 0;
    *phEvent = context.add<CUevent>(event);
  });
}

CUresult cuEventDestroy(CUevent hEvent) {
  return with_context(
      [&](Context& context) { context.objects.erase(context.find<Event>(hEvent).get()); });
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream) {
  return with_context([&](Context& context) {
    const auto event = context.find<Event>(hEvent);
    event->recorded = true;
    event->reached_ns.reset();
    context.enqueue(hStream, [event] { event->reached_ns = clock_ns(); });
  });
}

CUresult cuEventElapsedTime(float* pMilliseconds, CUevent hStart, CUevent hEnd) {
  return with_context([&](Context& context) {
    const auto start = context.find<Event>(hStart);
    const auto end = context.find<Event>(hEnd);
    require(start->recorded && end->recorded && start->timed && end->timed,
            "an event was never recorded, or keeps no time", CUDA_ERROR_INVALID_HANDLE);
    require(start->reached_ns && end->reached_ns, "an event has not been reached",
            CUDA_ERROR_NOT_READY);
    *pMilliseconds = static_cast<float>(*end->reached_ns - *start->reached_ns) * 1e-6F;
  });
}
