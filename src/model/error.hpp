#pragma once

#include <stdexcept>
#include <string>

namespace textune {

/// The user's input is at fault (exit status 2). The message is one line, which names the file and
/// the key or line, and says how to fix it.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// There is no usable device or toolchain (exit status 3). The message says what was looked for and
/// what to install.
struct UnavailableError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Why a variant can't run, or why it needs a copy.
struct Refusal {
  std::string rule;  ///< The rule has a stable name, such as "pitch-alignment".
  std::string key;   ///< The spec key to change, such as "image.row_pitch".
  std::string why;   ///< The explanation gives both the value and the limit.
  std::string way_out;

  [[nodiscard]] std::string message() const {
    return key + ": " + why + "; " + way_out + " [" + rule + "]";
  }
};

}  // namespace textune
