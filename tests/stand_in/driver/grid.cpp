#include "stand_in/driver/grid.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <vector>

#include "stand_in/driver/textures.hpp"

namespace stand_in {
namespace {

constexpr std::size_t stack_bytes = 256 << 10;
constexpr unsigned most_threads = 1024;

struct Fiber {
  ucontext_t registers;
  bool done;
};

/// The driver's lock admits one launch at a time.
struct RunningLaunch {
  const Context* context;
  const Kernel* kernel;
  void** parameters;
  ucontext_t scheduler;
  std::array<Fiber, most_threads> fibers;
  Fiber* fiber;               ///< Null while a thread runs on the host's own stack.
  std::vector<void*> shared;  ///< The arrays that this block has met.
  std::size_t shared_bytes;
  Failure failure;
  sigjmp_buf escape;
} running;

// No exception can pass through a kernel's frames, or out of a signal handler.
[[noreturn]] void abandon_launch(CUresult code, const char* why) {
  running.failure = {code, why};
  siglongjmp(running.escape, 1);
}

template <class Action>
auto or_abandon(Action action) {
  try {
    return action();
  } catch (const Failure& failure) {
    running.failure = failure;
  }
  siglongjmp(running.escape, 1);
}

void on_signal(int signal) {
  // The alignment check and __trap() both end in an illegal instruction.
  if (signal == SIGILL || signal == SIGTRAP)
    abandon_launch(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address, or a trap");
  if (signal == SIGFPE) abandon_launch(CUDA_ERROR_LAUNCH_FAILED, "an integer was divided by zero");
  abandon_launch(CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered");
}

class SignalCatcher {
 public:
  SignalCatcher() {
    struct sigaction action {};
    action.sa_handler = on_signal;
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &before_[i]);
  }
  SignalCatcher(const SignalCatcher&) = delete;
  SignalCatcher& operator=(const SignalCatcher&) = delete;
  ~SignalCatcher() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
  }

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE};
  std::array<struct sigaction, signals.size()> before_{};
};

void wait_at_barrier() {
  if (running.fiber == nullptr)
    abandon_launch(CUDA_ERROR_LAUNCH_FAILED,
                   "a thread reached a barrier that its block's first did not");
  swapcontext(&running.fiber->registers, &running.scheduler);
}

// Poisoned for each block, so that a missing barrier or an unfilled cell gives NaN.
void claim_shared_array(void* array, unsigned long size) {
  if (std::ranges::find(running.shared, array) != running.shared.end()) return;
  running.shared.push_back(array);
  running.shared_bytes += size;
  if (running.shared_bytes >
      static_cast<std::size_t>(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK))) {
    abandon_launch(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "the kernel uses too much shared memory");
  }
  std::memset(array, 0xff, size);
}

void run_thread() {
  running.kernel->run(running.kernel->function, running.parameters);
  if (running.fiber != nullptr) running.fiber->done = true;
}

Index unflatten(std::uint64_t index, Index size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

/// Runs a thread to its next barrier. True if it ended instead.
bool resume(unsigned thread) {
  running.fiber = &running.fibers[thread];
  machine().thread = unflatten(thread, machine().block_size);
  if (!running.fiber->done) swapcontext(&running.scheduler, &running.fiber->registers);
  return running.fiber->done;
}

void prepare_fiber(unsigned thread) {
  static void* const stacks = mmap(nullptr, most_threads * stack_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Fiber& fiber = running.fibers[thread];
  fiber.done = false;
  getcontext(&fiber.registers);
  fiber.registers.uc_stack = {static_cast<char*>(stacks) + thread * stack_bytes, 0, stack_bytes};
  fiber.registers.uc_link = &running.scheduler;
  makecontext(&fiber.registers, run_thread, 0);
}

// Fibers cost a hundred times a plain call, so the first thread finds out if the rest need them.
void run_block(unsigned threads) {
  running.shared.clear();
  running.shared_bytes = 0;
  prepare_fiber(0);
  if (resume(0)) {
    running.fiber = nullptr;
    for (unsigned thread = 1; thread < threads; ++thread) {
      machine().thread = unflatten(thread, machine().block_size);
      run_thread();
    }
    return;
  }
  for (unsigned thread = 1; thread < threads; ++thread) {
    prepare_fiber(thread);
    resume(thread);
  }
  for (unsigned ended = 0; ended < threads;) {
    ended = 0;
    for (unsigned thread = 0; thread < threads; ++thread) ended += resume(thread) ? 1 : 0;
  }
}

}  // namespace

Machine& machine() {
  static Machine shared_by_all{
      .fetch =
          [](CUtexObject texture, const Fetch& fetch) {
            return or_abandon([&] { return fetch_texture(*running.context, texture, fetch); });
          },
      .read_surface =
          [](CUsurfObject surface, Geometry geometry, int x_bytes, int y, int z, void* value,
             int size) {
            std::memcpy(value, or_abandon([&] {
                          return surface_bytes(*running.context, surface, geometry, x_bytes, y, z,
                                               size);
                        }),
                        size);
          },
      .barrier = wait_at_barrier,
      .claim_shared = claim_shared_array,
      .clock = clock_ns,
      .half_to_float =
          [](unsigned short bits) { return static_cast<float>(textune::half_to_double(bits)); },
      .float_to_half = [](float value) { return textune::double_to_half(value); }};
  return shared_by_all;
}

void run_grid(const Context& context, const Kernel& kernel, Index grid, Index block,
              void** parameters) {
  running.context = &context;
  running.kernel = &kernel;
  running.parameters = parameters;
  machine().grid_size = grid;
  machine().block_size = block;
  const SignalCatcher catcher;
  if (sigsetjmp(running.escape, 1) != 0) throw Failure(running.failure);
  for (std::uint64_t index = 0; index < std::uint64_t{grid.x} * grid.y * grid.z; ++index) {
    machine().block = unflatten(index, grid);
    run_block(block.x * block.y * block.z);
  }
}

}  // namespace stand_in
