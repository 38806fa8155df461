#include "run/interrupt_handler.hpp"

#include <semaphore.h>

#include <atomic>
#include <cstdio>

namespace textune {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM};

// A signal handler may do little more than set an atomic and post a semaphore.
std::atomic<int> signal_received = 0;
sem_t watcher_wakes;

void wake_watcher(int signal) {
  signal_received = signal;
  sem_post(&watcher_wakes);
}

}  // namespace

InterruptHandler::InterruptHandler(std::function<void()> last_words) {
  sem_init(&watcher_wakes, 0, 0);
  watcher_ = std::thread([last_words = std::move(last_words)] {
    while (sem_wait(&watcher_wakes) != 0) {
    }
    if (signal_received == 0) return;
    try {
      last_words();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "textune: %s\n", error.what());
    }
    raise(signal_received);
  });
  struct sigaction action {};
  action.sa_handler = wake_watcher;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (std::size_t i = 0; i < before_.size(); ++i)
    sigaction(interrupting_signals[i], &action, &before_[i]);
}

InterruptHandler::~InterruptHandler() {
  sem_post(&watcher_wakes);
  watcher_.join();
  for (std::size_t i = 0; i < before_.size(); ++i)
    sigaction(interrupting_signals[i], &before_[i], nullptr);
  sem_destroy(&watcher_wakes);
}

bool InterruptHandler::interrupted() { return signal_received != 0; }

}  // namespace textune
