#include "stand_in/driver/symbol_table.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <vector>

namespace stand_in {
namespace {

template <class T>
std::vector<T> records_at(std::string_view elf, std::size_t offset, std::size_t count) {
  std::vector<T> records(count);
  std::memcpy(records.data(), elf.data() + offset, count * sizeof(T));
  return records;
}

}  // namespace

SymbolTable::SymbolTable(std::string_view elf, void* library) {
  link_map* loaded = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, &loaded);
  const Elf64_Ehdr header = records_at<Elf64_Ehdr>(elf, 0, 1).front();
  const auto sections = records_at<Elf64_Shdr>(elf, header.e_shoff, header.e_shnum);
  const auto name_at = [&](std::size_t table, std::size_t offset) {
    return std::string(elf.data() + sections[table].sh_offset + offset);
  };
  std::map<std::string, std::byte*> addresses;
  for (const Elf64_Shdr& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    for (const auto& symbol :
         records_at<Elf64_Sym>(elf, table.sh_offset, table.sh_size / sizeof(Elf64_Sym))) {
      if (symbol.st_size == 0 || symbol.st_shndx >= sections.size()) continue;
      const std::string name = name_at(table.sh_link, symbol.st_name);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the address as a number
      addresses[name] = reinterpret_cast<std::byte*>(loaded->l_addr + symbol.st_value);
      const Elf64_Shdr& home = sections[symbol.st_shndx];
      const std::string home_name = name_at(header.e_shstrndx, home.sh_name);
      if ((home.sh_flags & SHF_WRITE) == 0 || home_name.starts_with(".data.rel.ro")) continue;
      variables[name] = {{addresses[name], symbol.st_size}, home_name == "stand_in_constant"};
      if (variables[name].is_constant) constant_bytes += symbol.st_size;
    }
  }
  // The symbol of a function's static variable starts with that of the function.
  constexpr std::string_view ending = "E15stand_in_kernel";
  for (const auto& [name, address] : addresses) {
    if (!name.starts_with("_ZZ") || !name.ends_with(ending)) continue;
    Kernel kernel = *reinterpret_cast<const Kernel*>(address);
    std::string function = "_Z" + name.substr(3, name.size() - 3 - ending.size());
    if (!addresses.contains(function)) function = kernel.name;  // It is extern "C".
    kernel.function = reinterpret_cast<void (*)()>(addresses.at(function));
    kernels[function] = {kernel, address};
  }
}

}  // namespace stand_in
