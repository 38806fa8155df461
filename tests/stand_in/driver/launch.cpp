#include "stand_in/driver/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <vector>

#include "stand_in/driver/faults.hpp"
#include "stand_in/driver/memory.hpp"

namespace stand_in {
namespace {

/// One parameter's bytes, aligned for any type.
using Slot = std::vector<std::max_align_t>;

std::uint64_t handle_in(const Slot& slot) {
  std::uint64_t handle = 0;
  std::memcpy(&handle, slot.data(), sizeof handle);
  return handle;
}

bool fits(Index size, CUdevice_attribute x, CUdevice_attribute y, CUdevice_attribute z) {
  const auto within = [](unsigned side, CUdevice_attribute most) {
    return side >= 1 && side <= static_cast<unsigned>(attribute(most));
  };
  return within(size.x, x) && within(size.y, y) && within(size.z, z);
}

std::vector<Slot> copy_parameters(const Kernel& kernel, void** parameters) {
  require(kernel.parameter_count == 0 || parameters != nullptr, "the kernel has parameters");
  std::vector<Slot> slots(kernel.parameter_count);
  std::size_t total_bytes = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    slots[i].resize(kernel.parameter_bytes[i] / sizeof(std::max_align_t) + 1);
    std::memcpy(slots[i].data(), parameters[i], kernel.parameter_bytes[i]);
    total_bytes += kernel.parameter_bytes[i];
  }
  require(total_bytes <= 4096, "a kernel's parameters must fit 4 KiB");
  return slots;
}

void swap_two_alike(const Kernel& kernel, std::vector<Slot>& slots) {
  for (std::size_t last = slots.size(); last-- > 0;) {
    for (std::size_t other = last; other-- > 0;) {
      if (kernel.parameter_bytes[other] == kernel.parameter_bytes[last])
        return slots[other].swap(slots[last]);
    }
  }
}

void inject_launch_faults(const std::string& event) {
  log_event(event);
  if (injects("crash", event)) {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (injects("kill", event)) std::raise(SIGKILL);
  for (const bool hangs = injects("hang", event); hangs;) pause();
  require(!injects("sticky", event), "an illegal memory access was encountered",
          CUDA_ERROR_ILLEGAL_ADDRESS);
}

}  // namespace

std::size_t allowed_shared_bytes(int attribute_name, int value) {
  require(attribute_name == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
          "the stand-in sets no other attribute than the size of dynamic shared memory");
  require(value >= 0 && value <= attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
          "a block can't have that much shared memory");
  return value;
}

void enqueue_launch(Context& context, CUstream stream, const Kernel& kernel,
                    const LaunchShape& shape, void** parameters) {
  const std::string name = kernel.name;
  const Index grid = shape.grid;
  const Index block = shape.block;
  require(shape.shared_bytes <= shape.allowed_shared_bytes.value_or(
                                    attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)),
          "the kernel has not asked for that much dynamic shared memory");
  require(fits(grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
               CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z),
          "the grid is empty or too large");
  require(fits(block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
               CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z),
          "a side of the block is 0 or too long");
  require(block.x * block.y * block.z <= static_cast<unsigned>(std::min(kernel.max_threads, 1024)),
          "the block has more threads than the kernel allows");
  std::vector<Slot> slots = copy_parameters(kernel, parameters);
  const bool textured = std::ranges::any_of(
      slots, [&](const Slot& slot) { return context.textures.contains(handle_in(slot)); });
  const auto event = fmt::format("launch {} on gpu {} block {}x{}x{} {}", name, context.gpu,
                                 block.x, block.y, block.z, textured ? "texture" : "plain");
  const bool is_users = name != "hold_stream";  // The timer's own kernel is spared.
  if (is_users && injects("swap_arguments", event)) swap_two_alike(kernel, slots);
  context.enqueue(stream, [=, &context]() mutable {
    if (is_users) inject_launch_faults(event);
    std::vector<void*> addresses(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) {
      // The host's memory is readable here, as it would not be from a GPU.
      const std::uint64_t address = kernel.is_pointer[i] ? handle_in(slots[i]) : 0;
      require(address == 0 || allocation_at(context, address, 0),
              "a pointer parameter is not device memory", CUDA_ERROR_ILLEGAL_ADDRESS);
      addresses[i] = slots[i].data();
    }
    run_grid(context, kernel, shape, addresses.data());
  });
}

}  // namespace stand_in
