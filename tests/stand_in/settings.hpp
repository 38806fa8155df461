#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

// What the stand-in's libraries share. docs/devices.md lists the STAND_IN_ variables.
namespace stand_in {

inline std::string setting(const std::string& name, const char* fallback = "") {
  const char* value = std::getenv(("STAND_IN_" + name).c_str());
  return value == nullptr || *value == '\0' ? fallback : value;
}

inline int number_setting(const std::string& name, int fallback) {
  const std::string value = setting(name);
  return value.empty() ? fallback : std::stoi(value);
}

/// "12.4" as 12040.
inline int version_setting(const std::string& name) {
  const std::string value = setting(name, "13.0");
  return 1000 * std::stoi(value) + 10 * std::stoi(value.substr(value.find('.') + 1));
}

constexpr int clock_mhz = 1000;

/// What passes for a cubin or PTX: this, then a shared library for the host.
struct ImageHeader {
  static constexpr std::uint32_t expected_magic = 0x444e5453;
  std::uint32_t magic = expected_magic;
  int sm = 0;
  int nvrtc_version = 0;
  int is_ptx = 0;
  std::uint64_t library_bytes = 0;
};

}  // namespace stand_in
