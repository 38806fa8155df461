#pragma once

#include <cstdint>

namespace textune::cuda {

/// The L1 and texture cache of one multiprocessor, which the driver doesn't tell; 0 if not known.
std::int64_t l1_bytes_of(int sm);

}  // namespace textune::cuda
