#include "run/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace textune {
namespace {

std::string_view environment_text(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t terminal_columns(std::FILE* stream) {
  winsize size{};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// A log that can't be written is no reason to stop measuring, so this never throws.
void show(std::FILE* stream, const std::string& text) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

}  // namespace

std::string duration_text(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

Progress::Progress(std::FILE* stream, std::string title)
    : stream_(stream),
      title_(std::move(title)),
      terminal_(stream != nullptr && isatty(fileno(stream)) == 1 &&
                environment_text("TERM") != "dumb"),
      colour_(environment_text("NO_COLOR").empty()) {}

Progress::~Progress() { erase_bar(); }

void Progress::start(double done, double total) {
  const std::lock_guard guard(mutex_);
  resumed_ = done_ = done;
  total_ = total;
}

std::string Progress::status() const {
  std::string text = fmt::format("{:3.0f}%", std::floor(100 * done_ / total_));
  if (done_ > resumed_) {
    const double left_s = watch_.elapsed_s() * std::max(total_ - done_, 0.0) / (done_ - resumed_);
    text += fmt::format(", {} left", duration_text(left_s));
  }
  return text;
}

void Progress::advance(double units, const std::string& label) {
  const std::lock_guard guard(mutex_);
  if (label_.empty()) watch_ = {};  // Waiting for the device says nothing of the time left.
  done_ += units;
  label_ = label;
  if (stream_ == nullptr || total_ <= 0) return;
  if (terminal_) return draw_bar();
  const double elapsed_s = watch_.elapsed_s();
  if (elapsed_s < next_line_s_) return;
  next_line_s_ = elapsed_s + std::clamp(elapsed_s / 10, 2.0, 60.0);
  show(stream_, fmt::format("{}: {}: {}\n", title_, status(), label_));
}

void Progress::tell(const std::string& line) {
  const std::lock_guard guard(mutex_);
  if (stream_ == nullptr) return;
  const bool redraw = bar_shown_;
  erase_bar();
  show(stream_, fmt::format("textune: {}\n", line));
  if (redraw) draw_bar();
}

// Spaces and carriage returns do the erasing, so that without colour there are no escape codes.
void Progress::draw_bar() {
  const std::size_t width = terminal_columns(stream_) - 1;
  const std::size_t cells = std::min<std::size_t>(20, width / 4);
  const auto filled =
      std::min(cells, static_cast<std::size_t>(static_cast<double>(cells) * done_ / total_));
  std::string line = fmt::format("[{}{}] {}  {}", std::string(filled, '#'),
                                 std::string(cells - filled, '-'), status(), label_);
  line.resize(width, ' ');
  if (colour_ && filled > 0) line.insert(1 + filled, "\033[0m").insert(1, "\033[32m");
  show(stream_, '\r' + line + '\r');
  bar_shown_ = true;
}

void Progress::erase_bar() {
  if (bar_shown_) show(stream_, std::string(terminal_columns(stream_) - 1, ' ') + '\r');
  bar_shown_ = false;
}

}  // namespace textune
