#include "run/interrupt_note.hpp"

#include <unistd.h>

#include <string_view>

namespace textune {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM};

void note_and_die(int signal) {
  constexpr std::string_view note = "\ntextune: interrupted; add --resume to continue\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, note.data(), note.size());
  raise(signal);
}

}  // namespace

InterruptNote::InterruptNote() {
  struct sigaction action {};
  action.sa_handler = note_and_die;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (std::size_t i = 0; i < before_.size(); ++i)
    sigaction(interrupting_signals[i], &action, &before_[i]);
}

InterruptNote::~InterruptNote() {
  for (std::size_t i = 0; i < before_.size(); ++i)
    sigaction(interrupting_signals[i], &before_[i], nullptr);
}

}  // namespace textune
