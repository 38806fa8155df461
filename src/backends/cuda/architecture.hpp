#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace textune::cuda {

/// The size of one multiprocessor's L1 and texture cache, which the driver doesn't report. It is 0
/// for an unknown architecture.
std::int64_t l1_bytes_of(int sm);

/// The compute capability, such as 90, of an architecture's name. Throws InputError.
int sm_of(const std::string& architecture);

/// The share of a multiprocessor's threads that such blocks can fill, by NVIDIA's occupancy
/// calculator. It is absent for an unknown architecture.
std::optional<double> occupancy_on(int sm, int block_threads, int registers,
                                   std::int64_t shared_bytes);

}  // namespace textune::cuda
