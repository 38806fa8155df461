#pragma once

#include <cstdint>

namespace textune::cuda {

/// The size of one multiprocessor's L1 and texture cache, which the driver doesn't report. It is 0
/// for an unknown architecture.
std::int64_t l1_bytes_of(int sm);

}  // namespace textune::cuda
