#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "model/error.hpp"

namespace textune {

/// Each harness defines this. It may throw InputError and nothing else.
void parse_fuzzed(std::string_view bytes);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "broken property: %s\n", property);
  std::abort();
}

/// For reading back what textune itself has written, which may not be refused.
template <class Read>
auto read_back(const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    std::fprintf(stderr, "refused its own output: %s\n", error.what());
    std::abort();
  }
}

}  // namespace textune

// NOLINTNEXTLINE(misc-definitions-in-headers): a program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    textune::parse_fuzzed({reinterpret_cast<const char*>(data), size});
  } catch (const textune::InputError& error) {
    textune::require(*error.what() != '\0', "a refusal says why");
  }
  return 0;
}
