#pragma once

#include <array>
#include <csignal>

namespace textune {

/// While this lives, Ctrl-C and SIGTERM say how to continue before they end the process. They have
/// nothing to save, since the journal is always up to date.
class InterruptNote {
 public:
  InterruptNote();
  InterruptNote(const InterruptNote&) = delete;
  InterruptNote& operator=(const InterruptNote&) = delete;
  ~InterruptNote();

 private:
  std::array<struct sigaction, 2> before_{};
};

}  // namespace textune
