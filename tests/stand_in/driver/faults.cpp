#include "stand_in/driver/faults.hpp"

#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "stand_in/settings.hpp"

namespace stand_in {
namespace {

bool is_asked_for(const std::string& kind, const std::string& event) {
  std::istringstream asked(setting("FAULT"));
  for (std::string fault; std::getline(asked, fault, ',');) {
    if (fault == kind) return true;
    if (fault.starts_with(kind + ":") &&
        event.find(fault.substr(kind.size() + 1)) != std::string::npos)
      return true;
  }
  return false;
}

// The log is the only memory that outlasts a crash.
int faults_so_far() {
  std::ifstream log(setting("LOG"));
  int count = 0;
  for (std::string line; std::getline(log, line);) count += line.starts_with("fault ") ? 1 : 0;
  return count;
}

}  // namespace

bool injects(const std::string& kind, const std::string& event) {
  static std::map<std::string, int> matches;
  if (!is_asked_for(kind, event) || ++matches[kind] % number_setting("FAULT_EVERY", 1) != 0)
    return false;
  std::random_device chance;
  if (!std::bernoulli_distribution(std::stod(setting("FAULT_RATE", "1")))(chance)) return false;
  if (const int limit = number_setting("FAULT_LIMIT", -1); limit >= 0 && faults_so_far() >= limit)
    return false;
  log_event("fault " + kind + " at " + event);
  return true;
}

void log_event(const std::string& line) {
  if (const std::string path = setting("LOG"); !path.empty())
    std::ofstream(path, std::ios::app) << line + '\n';
}

void trace_call(const std::string& function, const void* stream) {
  if (const std::string path = setting("TRACE"); !path.empty()) {
    std::ofstream(path, std::ios::app)
        << function + ' ' + std::to_string(reinterpret_cast<std::uintptr_t>(stream)) + '\n';
  }
}

}  // namespace stand_in
