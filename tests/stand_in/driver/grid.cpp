#include "stand_in/driver/grid.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <span>
#include <vector>

#include "stand_in/driver/block.hpp"
#include "stand_in/driver/textures.hpp"

namespace stand_in {
namespace {

/// The driver's lock admits one launch at a time.
struct RunningLaunch {
  const Context* context;
  std::size_t most_shared_bytes;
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

// Poisoned for each block, so that a missing barrier or an unfilled cell gives NaN.
void claim_shared_array(void* array, unsigned long size) {
  if (std::ranges::find(running.shared, array) != running.shared.end()) return;
  running.shared.push_back(array);
  running.shared_bytes += size;
  if (running.shared_bytes > running.most_shared_bytes) {
    abandon_launch(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "the kernel uses too much shared memory");
  }
  std::memset(array, 0xff, size);
}

/// Dynamic shared memory. It ends as near to a guard as its alignment lets it.
std::span<std::byte> dynamic_shared_memory(std::size_t size_bytes) {
  constexpr std::size_t room_bytes = 1 << 20;
  constexpr std::size_t alignment = 16;
  static std::byte* const guard = [] {
    auto* start = static_cast<std::byte*>(
        mmap(nullptr, 2 * room_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(start, room_bytes, PROT_READ | PROT_WRITE);
    return start + room_bytes;
  }();
  return {guard - (size_bytes + alignment - 1) / alignment * alignment, guard};
}

void run_block(const Kernel& kernel, std::size_t dynamic_bytes, void** parameters) {
  constexpr std::byte poison{0xff};
  const std::span<std::byte> dynamic = dynamic_shared_memory(dynamic_bytes);
  std::ranges::fill(dynamic, poison);
  machine().dynamic_shared = dynamic.data();
  running.shared.clear();
  running.shared_bytes = dynamic_bytes;
  if (!run_threads(kernel, parameters))
    abandon_launch(CUDA_ERROR_LAUNCH_FAILED, "a warp waits for a lane that never comes");
  if (std::ranges::any_of(dynamic.subspan(dynamic_bytes), [](std::byte b) { return b != poison; }))
    abandon_launch(CUDA_ERROR_ILLEGAL_ADDRESS, "a kernel wrote past its dynamic shared memory");
}

}  // namespace

Machine& machine() {
  static Machine shared_by_all{
      .fetch =
          [](CUtexObject texture, const Fetch& fetch) {
            return or_abandon([&] { return fetch_texture(*running.context, texture, fetch); });
          },
      .access_surface =
          [](CUsurfObject surface, const SurfaceAccess& access) {
            or_abandon([&] { access_surface(*running.context, surface, access); });
          },
      .barrier = wait_for_block,
      .warp = wait_for_warp,
      .claim_shared = claim_shared_array,
      .clock = clock_ns,
      .half_to_float =
          [](unsigned short bits) { return static_cast<float>(textune::half_to_double(bits)); },
      .float_to_half = [](float value) { return textune::double_to_half(value); }};
  return shared_by_all;
}

void run_grid(const Context& context, const Kernel& kernel, const LaunchShape& shape,
              void** parameters) {
  const Index grid = shape.grid;
  running.context = &context;
  running.most_shared_bytes =
      attribute(shape.allowed_shared_bytes ? CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
                                           : CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  machine().grid_size = grid;
  machine().block_size = shape.block;
  const SignalCatcher catcher;
  if (sigsetjmp(running.escape, 1) != 0) {
    machine().is_running = false;
    throw Failure(running.failure);
  }
  machine().is_running = true;
  for (std::uint64_t index = 0; index < std::uint64_t{grid.x} * grid.y * grid.z; ++index) {
    machine().block = unflatten(index, grid);
    run_block(kernel, shape.shared_bytes, parameters);
  }
  machine().is_running = false;
}

}  // namespace stand_in
