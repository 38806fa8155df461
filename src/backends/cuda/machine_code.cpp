#include "backends/cuda/machine_code.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "backends/cuda/architecture.hpp"

namespace textune::cuda {
namespace {

constexpr std::string_view kernel_heading = "Compiling entry function '";

/// The number that the report puts before the first `unit`, as in "Used 31 registers".
std::optional<std::int64_t> count_before(std::string_view report, std::string_view unit) {
  const std::size_t end = report.find(unit);
  if (end == std::string_view::npos) return {};
  const std::size_t start = report.substr(0, end).find_last_not_of("0123456789") + 1;
  std::int64_t count = 0;
  if (std::from_chars(&report[start], &report[end], count).ec != std::errc()) return {};
  return count;
}

/// The value is zero where it would reach past the end of the bytes.
template <class Value>
Value value_at(std::string_view bytes, std::uint64_t offset) {
  Value value{};
  if (offset <= bytes.size() && sizeof value <= bytes.size() - offset)
    std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

std::string_view section_of(std::string_view cubin, std::string_view name) {
  if (!cubin.starts_with(ELFMAG)) return {};
  const auto file = value_at<Elf64_Ehdr>(cubin, 0);
  const auto header = [&](std::uint64_t index) {
    return value_at<Elf64_Shdr>(cubin, file.e_shoff + index * file.e_shentsize);
  };
  const auto from = [&](std::uint64_t offset) {
    return cubin.substr(std::min<std::uint64_t>(offset, cubin.size()));
  };
  for (int index = 0; index < file.e_shnum; ++index) {
    const Elf64_Shdr section = header(index);
    const std::string_view names = from(header(file.e_shstrndx).sh_offset + section.sh_name);
    if (names.substr(0, names.find('\0')) == name)
      return from(section.sh_offset).substr(0, section.sh_size);
  }
  return {};
}

/// From sm_70 on, an instruction has 16 bytes, and its opcode comes first. A kernel is padded with
/// a branch to itself and then NOPs, which don't count.
std::optional<std::int64_t> instructions_in(std::string_view code) {
  constexpr std::size_t instruction_bytes = 16;
  constexpr std::uint16_t nop = 0x7918;
  std::size_t count = code.size() / instruction_bytes;
  while (count > 0 && value_at<std::uint16_t>(code, (count - 1) * instruction_bytes) == nop)
    --count;
  if (count == 0) return {};
  return count - 1;
}

}  // namespace

bool MachineCode::reports_on(const std::string& symbol) const {
  return report.find(fmt::format("{}{}'", kernel_heading, symbol)) != std::string::npos;
}

KernelFacts MachineCode::facts_of(const std::string& symbol, const std::array<int, 3>& block,
                                  std::int64_t dynamic_shared_bytes) const {
  const std::size_t start = report.find(fmt::format("{}{}'", kernel_heading, symbol));
  if (start == std::string::npos) return {};
  const std::string_view own =
      std::string_view(report).substr(start, report.find(kernel_heading, start + 1) - start);
  KernelFacts facts{.registers = count_before(own, " registers"),
                    .spill_bytes = 0,
                    .local_bytes = std::max(count_before(own, " bytes stack frame"),
                                            count_before(own, " bytes cumulative stack size"))};
  // The functions that the kernel calls follow it in the report, and may spill too.
  constexpr std::string_view spills = " bytes spill stores";
  for (std::string_view rest = own; const auto bytes = count_before(rest, spills);
       rest.remove_prefix(rest.find(spills) + spills.size())) {
    facts.spill_bytes = facts.spill_bytes.value_or(0) + *bytes;
  }
  const std::int64_t shared_bytes =
      count_before(own, " bytes smem").value_or(0) + dynamic_shared_bytes;
  facts.shared_bytes = shared_bytes;
  if (facts.registers) {
    facts.occupancy =
        occupancy_on(sm, block[0] * block[1] * block[2], *facts.registers, shared_bytes);
  }
  if (sm >= 70) facts.instructions = instructions_in(section_of(image, ".text." + symbol));
  return facts;
}

}  // namespace textune::cuda
