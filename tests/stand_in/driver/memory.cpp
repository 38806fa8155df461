#include "stand_in/driver/memory.hpp"

#include <sys/mman.h>

#include <cstring>

#include "stand_in/driver/faults.hpp"

namespace stand_in {
namespace {

constexpr std::size_t guard_bytes = 1 << 20;
constexpr std::size_t page_bytes = 1 << 16;  // A multiple of every host's page.

std::size_t rounded_up(std::size_t size, std::size_t step) {
  return (size + step - 1) / step * step;
}

CUdeviceptr allocate(Context& context, Allocation::Kind kind, std::size_t size_bytes) {
  require(size_bytes > 0, "an allocation can't be empty");
  context.drain();  // Allocating may wait for the GPU.
  const auto reservation = std::make_shared<Reservation>(
      context, size_bytes, kind == Allocation::Kind::device ? "buffer" : "pinned");
  const std::size_t span_bytes = rounded_up(size_bytes, page_bytes);
  const std::size_t mapped_bytes = span_bytes + 2 * guard_bytes;
  void* mapping = mmap(nullptr, mapped_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(mapping != MAP_FAILED, "the host is out of memory", CUDA_ERROR_OUT_OF_MEMORY);
  const std::span pages(static_cast<std::byte*>(mapping) + guard_bytes, span_bytes);
  // As close to the guard as the alignment lets it be, and full of anything but zeros.
  const auto bytes =
      pages.last(rounded_up(size_bytes, attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)))
          .first(size_bytes);
  mprotect(pages.data(), pages.size(), PROT_READ | PROT_WRITE);
  std::memset(pages.data(), 0xcd, pages.size());
  if (kind == Allocation::Kind::device) mprotect(pages.data(), pages.size(), PROT_NONE);
  const std::shared_ptr<void> owner(
      mapping, [mapped_bytes, reservation](void* start) { munmap(start, mapped_bytes); });
  const auto address = reinterpret_cast<CUdeviceptr>(bytes.data());
  context.memory[address] = std::make_shared<Allocation>(Allocation{kind, bytes, pages, owner});
  return address;
}

void free_allocation(Context& context, Allocation::Kind kind, CUdeviceptr address) {
  require(context.memory.contains(address) && context.memory.at(address)->kind == kind,
          "not the start of an allocation of this kind");
  context.drain();
  context.memory.erase(address);
}

}  // namespace

Reservation::Reservation(Context& context, std::size_t size_bytes, const std::string& kind)
    : context_(context), size_bytes_(size_bytes) {
  const bool injected =
      kind != "pinned" &&
      injects("out_of_memory", "allocate " + kind + " of " + std::to_string(size_bytes) + " bytes");
  require(!injected && size_bytes <= memory_bytes() - context.used_bytes, "out of memory",
          CUDA_ERROR_OUT_OF_MEMORY);
  context.used_bytes += size_bytes;
}

void expose_memory(const Context& context, bool exposed) {
  for (const auto& [address, allocation] : context.memory) {
    if (allocation->kind != Allocation::Kind::device) continue;
    mprotect(allocation->pages.data(), allocation->pages.size(),
             exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

std::shared_ptr<Allocation> allocation_at(const Context& context, CUdeviceptr address,
                                          std::size_t size_bytes) {
  auto found = context.memory.upper_bound(address);
  if (found == context.memory.begin()) return nullptr;
  const auto& [start, allocation] = *--found;
  const std::size_t room = allocation->bytes.size();
  return size_bytes <= room && address - start <= room - size_bytes ? allocation : nullptr;
}

std::byte* checked_bytes(const Context& context, CUdeviceptr address, std::size_t size_bytes) {
  const auto allocation = allocation_at(context, address, size_bytes);
  require(allocation != nullptr, "the range is not within one allocation");
  return allocation->bytes.data() +
         (address - reinterpret_cast<CUdeviceptr>(allocation->bytes.data()));
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuMemAlloc(CUdeviceptr* dptr, size_t bytesize) {
  return with_context(
      [&](Context& context) { *dptr = allocate(context, Allocation::Kind::device, bytesize); });
}

CUresult cuMemFree(CUdeviceptr dptr) {
  return with_context(
      [&](Context& context) { free_allocation(context, Allocation::Kind::device, dptr); });
}

CUresult cuMemHostAlloc(void** pp, size_t bytesize, unsigned /*Flags*/) {
  return with_context([&](Context& context) {
    *pp = checked_bytes(context, allocate(context, Allocation::Kind::pinned, bytesize), bytesize);
  });
}

CUresult cuMemFreeHost(void* p) {
  return with_context([&](Context& context) {
    free_allocation(context, Allocation::Kind::pinned, reinterpret_cast<CUdeviceptr>(p));
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* pdptr, void* p, unsigned Flags) {
  return with_context([&](Context& context) {
    const auto allocation = allocation_at(context, reinterpret_cast<CUdeviceptr>(p), 1);
    require(Flags == 0 && allocation && allocation->kind == Allocation::Kind::pinned,
            "not pinned memory");
    *pdptr = reinterpret_cast<CUdeviceptr>(p);
  });
}

// Pageable memory is staged before the call returns, which may wait for the stream.
CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void* srcHost, size_t ByteCount,
                           CUstream hStream) {
  trace_call("cuMemcpyHtoDAsync", hStream);
  return with_context([&](Context& context) {
    std::byte* to = checked_bytes(context, dstDevice, ByteCount);
    context.enqueue(hStream, [=] { std::memcpy(to, srcHost, ByteCount); });
    context.drain();
  });
}

CUresult cuMemcpyDtoHAsync(void* dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
  trace_call("cuMemcpyDtoHAsync", hStream);
  return with_context([&](Context& context) {
    const std::byte* from = checked_bytes(context, srcDevice, ByteCount);
    context.enqueue(hStream, [=] { std::memcpy(dstHost, from, ByteCount); });
  });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
  trace_call("cuMemcpyDtoDAsync", hStream);
  return with_context([&](Context& context) {
    const std::byte* from = checked_bytes(context, srcDevice, ByteCount);
    std::byte* to = checked_bytes(context, dstDevice, ByteCount);
    require(from + ByteCount <= to || to + ByteCount <= from, "the ranges overlap");
    context.enqueue(hStream, [=] { std::memcpy(to, from, ByteCount); });
  });
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
  return with_context([&](Context& context) {
    std::byte* to = checked_bytes(context, dstDevice, N);
    context.enqueue(hStream, [=] { std::memset(to, uc, N); });
  });
}
