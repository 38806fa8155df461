#pragma once

#include <optional>
#include <span>
#include <string>

// A tenant is another process that uses the device, and so may disturb timings. These functions
// name tenants, for results files and for a worker's messages to its Session.
namespace textune {

std::string tenant_with_pid(unsigned pid);
/// Inside a container the driver gives the host's process ids, so the others can only be counted.
std::string tenants_outside_container(std::size_t count);

/// Takes the run's own workers out of a tenant's name, which may be a count of processes. Returns
/// nothing if no other process is left.
std::optional<std::string> tenant_apart_from(std::span<const unsigned> own_pids,
                                             const std::string& tenant);

}  // namespace textune
