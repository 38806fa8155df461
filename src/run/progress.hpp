#pragma once

#include <cstdio>
#include <mutex>
#include <string>

#include "setup/stopwatch.hpp"

namespace textune {

/// Shows a bar with the time left on a terminal, and a plain line now and then in a log. Several
/// threads may use it at once.
class Progress {
 public:
  /// A null `stream` shows nothing.
  Progress(std::FILE* stream, std::string title);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Takes the bar off the screen.
  ~Progress();

  /// `done` of `total` units of work were finished by an earlier run.
  void start(double done, double total);
  /// `label` says what is being worked on now.
  void advance(double units, const std::string& label);
  /// Prints a line without garbling the bar.
  void tell(const std::string& line);

 private:
  [[nodiscard]] std::string status() const;
  void draw_bar();
  void erase_bar();

  std::FILE* stream_;
  std::string title_;
  bool terminal_;
  bool colour_;
  std::mutex mutex_;
  Stopwatch watch_;
  double resumed_ = 0;
  double done_ = 0;
  double total_ = 0;
  std::string label_;
  double next_line_s_ = 0;
  bool bar_shown_ = false;
};

/// Writes a duration as in "45 s", "3 min 05 s" or "2 h 10 min".
std::string duration_text(double seconds);

}  // namespace textune
