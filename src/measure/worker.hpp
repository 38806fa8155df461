#pragma once

#include <string>

#include "backends/backend.hpp"

namespace textune {

/// Opens the device and answers a session's requests on standard input, until the session hangs up.
/// The process is killed when its parent dies.
void serve_as_worker(const std::string& device_id, Probes probes);

}  // namespace textune
