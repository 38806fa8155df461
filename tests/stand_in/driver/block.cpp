#include "stand_in/driver/block.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <span>

namespace stand_in {
namespace {

constexpr std::size_t stack_bytes = 256 << 10;
constexpr unsigned most_threads = 1024;
constexpr unsigned warp_size = 32;

struct Fiber {
  enum class State { ready, at_barrier, in_warp, done };

  ucontext_t registers;
  State state;
  unsigned thread;
  unsigned mask;
  unsigned long long value;
  unsigned long long* lanes;
  unsigned result;

  [[nodiscard]] unsigned lane_bit() const { return 1U << thread % warp_size; }
};
using State = Fiber::State;

/// The driver's lock admits one block at a time.
struct RunningBlock {
  const Kernel* kernel;
  void** parameters;
  unsigned threads;
  unsigned started;
  ucontext_t scheduler;
  std::array<Fiber, most_threads> fibers;  ///< They are in the order of their threads.
  Fiber* fiber;
} block_now;

// A fiber costs a hundred times a plain call, so one runs thread after thread until one waits.
void run_fiber() {
  Fiber& fiber = *block_now.fiber;
  while (block_now.started < block_now.threads) {
    fiber.thread = block_now.started++;
    machine().thread = unflatten(fiber.thread, machine().block_size);
    block_now.kernel->run(block_now.kernel->function, block_now.parameters);
  }
  fiber.state = State::done;
}

void resume(Fiber& fiber) {
  block_now.fiber = &fiber;
  machine().thread = unflatten(fiber.thread, machine().block_size);
  swapcontext(&block_now.scheduler, &fiber.registers);
}

void start_fiber(std::size_t index) {
  static void* const stacks = mmap(nullptr, most_threads * stack_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Fiber& fiber = block_now.fibers[index];
  getcontext(&fiber.registers);
  fiber.registers.uc_stack = {static_cast<char*>(stacks) + index * stack_bytes, 0, stack_bytes};
  fiber.registers.uc_link = &block_now.scheduler;
  makecontext(&fiber.registers, run_fiber, 0);
  resume(fiber);
}

unsigned wait_as(State state, unsigned long long value) {
  Fiber& fiber = *block_now.fiber;
  fiber.state = state;
  fiber.value = value;
  swapcontext(&fiber.registers, &block_now.scheduler);
  return fiber.result;
}

/// Readies the lanes that wait with one mask, if every live lane that it names is among them.
void release_lanes(std::span<Fiber> warp, unsigned mask) {
  unsigned waiting = 0;
  std::array<unsigned long long, warp_size> values{};
  for (const Fiber& lane : warp) {
    if (lane.state == State::in_warp && lane.mask == mask) {
      waiting |= lane.lane_bit();
      values[lane.thread % warp_size] = lane.value;
    } else if (lane.state != State::done && (mask & lane.lane_bit()) != 0) {
      return;
    }
  }
  for (Fiber& lane : warp) {
    if ((waiting & lane.lane_bit()) == 0) continue;
    std::ranges::copy(values, lane.lanes);
    lane.result = waiting;
    lane.state = State::ready;
  }
}

void release_warps(std::span<Fiber> fibers) {
  while (!fibers.empty()) {
    const auto end = std::ranges::find_if(fibers, [&](const Fiber& fiber) {
      return fiber.thread / warp_size != fibers.front().thread / warp_size;
    });
    const std::span warp(fibers.begin(), end);
    for (const Fiber& lane : warp) {
      if (lane.state == State::in_warp) release_lanes(warp, lane.mask);
    }
    fibers = {end, fibers.end()};
  }
}

// A thread that has ended counts as having arrived, as it does on the GPU.
void release_barrier(std::span<Fiber> fibers) {
  unsigned count = 0;
  for (const Fiber& fiber : fibers) count += fiber.state == State::at_barrier ? fiber.value : 0;
  for (Fiber& fiber : fibers) {
    fiber.result = count;
    if (fiber.state == State::at_barrier) fiber.state = State::ready;
  }
}

}  // namespace

Index unflatten(unsigned long long index, Index size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

int wait_for_block(bool predicate) {
  return static_cast<int>(wait_as(State::at_barrier, predicate ? 1 : 0));
}

unsigned wait_for_warp(unsigned mask, unsigned long long value, unsigned long long* lanes) {
  block_now.fiber->mask = mask;
  block_now.fiber->lanes = lanes;
  return wait_as(State::in_warp, value);
}

bool run_threads(const Kernel& kernel, void** parameters) {
  const Index size = machine().block_size;
  block_now.kernel = &kernel;
  block_now.parameters = parameters;
  block_now.threads = size.x * size.y * size.z;
  block_now.started = 0;
  std::size_t count = 0;
  while (block_now.started < block_now.threads) start_fiber(count++);
  const auto fibers = std::span(block_now.fibers).first(count);
  const auto any_is = [&](State state) {
    return std::ranges::find(fibers, state, &Fiber::state) != fibers.end();
  };
  while (true) {
    if (any_is(State::in_warp)) {
      release_warps(fibers);
    } else {
      release_barrier(fibers);
    }
    if (!any_is(State::ready)) return !any_is(State::in_warp);
    for (Fiber& fiber : fibers) {
      if (fiber.state == State::ready) resume(fiber);
    }
  }
}

}  // namespace stand_in
