#include "backends/tenants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace textune {

std::string tenant_with_pid(unsigned pid) {
  std::string name;
  std::getline(std::ifstream(fmt::format("/proc/{}/comm", pid)), name);
  return name.empty() ? fmt::format("pid {}", pid) : fmt::format("{} (pid {})", name, pid);
}

std::string tenants_outside_container(std::size_t count) {
  return fmt::format("{} process{} outside this container", count, count == 1 ? "" : "es");
}

std::optional<std::string> tenant_apart_from(std::span<const unsigned> own_pids,
                                             const std::string& tenant) {
  const std::size_t count = std::strtoul(tenant.c_str(), nullptr, 10);
  if (tenant == tenants_outside_container(count)) {
    if (count <= own_pids.size()) return std::nullopt;
    return tenants_outside_container(count - own_pids.size());
  }
  const auto is_named = [&](unsigned pid) { return tenant == tenant_with_pid(pid); };
  if (std::ranges::any_of(own_pids, is_named)) return std::nullopt;
  return tenant;
}

}  // namespace textune
