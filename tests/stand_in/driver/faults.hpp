#pragma once

#include <string>

namespace stand_in {

/// Whether STAND_IN_FAULT asks for a fault of this kind at the event so described.
bool injects(const std::string& kind, const std::string& event);

/// Appends a line to STAND_IN_LOG, if that is set.
void log_event(const std::string& line);

}  // namespace stand_in
