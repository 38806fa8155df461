#pragma once

#include <optional>
#include <span>
#include <string>

// How the other processes on a device are named, in results and between a worker and its session.
namespace textune {

std::string tenant_with_pid(unsigned pid);
/// Inside a container the driver gives the host's process ids, so the others can only be counted.
std::string tenants_outside_container(std::size_t count);

/// What is left of a tenant's name once the run's own workers are taken out of it.
std::optional<std::string> tenant_apart_from(std::span<const unsigned> own_pids,
                                             const std::string& tenant);

}  // namespace textune
