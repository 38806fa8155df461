#include "backends/opencl/cache_repair.hpp"

#include <elf.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>

#include "backends/opencl/pocl.hpp"
#include "setup/disk_cache.hpp"

namespace textune::opencl {
namespace {

/// Nothing where the file ends first.
template <class T>
std::optional<T> read_record(std::istream& file, std::uintmax_t offset) {
  T record{};
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char*>(&record), sizeof record)) return std::nullopt;
  return record;
}

/// A linker writes the table of sections last, and only its first entry is empty.
bool is_whole_shared_object(std::istream& file) {
  const auto header = read_record<Elf64_Ehdr>(file, 0);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return false;
  if (header->e_shnum == 0) return true;
  const auto last =
      read_record<Elf64_Shdr>(file, header->e_shoff + (header->e_shnum - 1) * sizeof(Elf64_Shdr));
  return last && last->sh_type != SHT_NULL;
}

/// Bitcode is a row of blocks that each give their length, and it needs its table of strings,
/// which follows the module.
bool is_whole_llvm_bitcode(std::istream& file) {
  constexpr std::uint32_t magic = 0xdec04342;
  constexpr std::uint32_t enter_block = 1;
  constexpr std::uint32_t string_table = 23;
  struct BlockHead {
    std::uint32_t kind;  ///< Two bits for `enter_block`, then eight for the block's id.
    std::uint32_t words;
  };
  if (read_record<std::uint32_t>(file, 0) != magic) return false;
  for (std::uintmax_t offset = sizeof magic;;) {
    const auto block = read_record<BlockHead>(file, offset);
    if (!block || (block->kind & 3) != enter_block) return false;
    offset += sizeof(BlockHead) + std::uintmax_t{4} * block->words;
    if (((block->kind >> 2) & 0xff) == string_table)
      return read_record<char>(file, offset - 1).has_value();
  }
}

bool remove_unless_whole(const std::filesystem::path& path, bool (*is_whole)(std::istream&)) {
  std::ifstream file(path, std::ios::binary);
  std::error_code ignored;
  return file && !is_whole(file) && std::filesystem::remove(path, ignored);
}

/// A program's folder holds program.bc, and KERNEL/BLOCK/KERNEL.so for each kernel that has run.
bool repair_program(const std::filesystem::path& program) {
  bool repaired = remove_unless_whole(program / "program.bc", is_whole_llvm_bitcode);
  for (const auto& kernel : children_of(program)) {
    for (const auto& block : children_of(kernel)) {
      const auto object = block / (kernel.filename().string() + ".so");
      repaired = remove_unless_whole(object, is_whole_shared_object) || repaired;
    }
  }
  return repaired;
}

}  // namespace

bool repair_pocl_cache(const DeviceInfo& device) {
  if (!is_pocl(device)) return false;
  bool repaired = false;
  for (const auto& bucket : children_of(configure_pocl().folder)) {
    for (const auto& program : children_of(bucket)) repaired = repair_program(program) || repaired;
  }
  return repaired;
}

}  // namespace textune::opencl
