#include "measure/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>

namespace textune {

bool Channel::send(std::string line) {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

void Channel::hang_up() { shutdown(socket_.get(), SHUT_WR); }

// Counts slices and reads no clock, so that a job that was suspended doesn't wake to a timeout.
bool Channel::wait_for_data(double patience_s) {
  constexpr int slice_ms = 250;
  pollfd watched{socket_.get(), POLLIN, 0};
  for (std::int64_t waited_ms = 0; static_cast<double>(waited_ms) < 1000 * patience_s;
       waited_ms += slice_ms) {
    if (poll(&watched, 1, slice_ms) > 0) return true;
  }
  return false;
}

std::optional<std::string> Channel::receive(double patience_s) {
  std::size_t end = received_.find('\n');
  while (end == std::string::npos) {
    if (closed_ || !wait_for_data(patience_s)) return std::nullopt;
    std::array<char, 1 << 16> chunk;
    const ssize_t size = recv(socket_.get(), chunk.data(), chunk.size(), 0);
    closed_ = size == 0 || (size < 0 && errno != EINTR);
    if (size > 0) received_.append(chunk.data(), static_cast<std::size_t>(size));
    end = received_.find('\n');
  }
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

}  // namespace textune
