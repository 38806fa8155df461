#pragma once

#include <string>

namespace stand_in {

/// Whether STAND_IN_FAULT asks for a fault of this kind at the event so described.
bool injects(const std::string& kind, const std::string& event);

/// Appends a line to STAND_IN_LOG, if that is set.
void log_event(const std::string& line);

/// Notes an API call and its stream in the file that STAND_IN_TRACE names.
void trace_call(const std::string& function, const void* stream);

}  // namespace stand_in
