#pragma once

#include <span>

#include "stand_in/driver/context.hpp"

namespace stand_in {

/// A share of the GPU's memory, for as long as it lives.
class Reservation {
 public:
  Reservation(Context& context, std::size_t size_bytes, const std::string& kind);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() { context_.used_bytes -= size_bytes_; }

 private:
  Context& context_;
  std::size_t size_bytes_;
};

/// Memory that a kernel may address.
struct Allocation {
  enum class Kind { device, pinned, symbol };
  Kind kind;
  std::span<std::byte> bytes;
  std::span<std::byte> pages;   ///< Around `bytes`, between guard pages. Empty for a symbol.
  std::shared_ptr<void> owner;  ///< Unmaps them.
};

/// Device memory can be touched only while the queue runs, so that the host can't read it.
void expose_memory(const Context& context, bool exposed);

/// Null unless the whole range lies in one allocation.
std::shared_ptr<Allocation> allocation_at(const Context& context, CUdeviceptr address,
                                          std::size_t size_bytes);
/// Throws a Failure instead.
std::byte* checked_bytes(const Context& context, CUdeviceptr address, std::size_t size_bytes);

}  // namespace stand_in
