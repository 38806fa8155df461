#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <thread>

namespace textune {

/// While this lives, Ctrl-C and SIGTERM call `last_words` on a thread of its own, and then end the
/// process. There is nothing to save, since the journal is always up to date. A second signal ends
/// the process at once. There can be only one of these at a time.
class InterruptHandler {
 public:
  explicit InterruptHandler(std::function<void()> last_words);
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler();

  /// Whether a signal has come. It reaches the workers too, so their deaths need not be reported.
  static bool interrupted();

 private:
  std::array<struct sigaction, 2> before_{};
  std::thread watcher_;
};

}  // namespace textune
