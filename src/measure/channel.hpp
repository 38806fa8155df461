#pragma once

#include <optional>
#include <string>

#include "measure/file_descriptor.hpp"

namespace textune {

/// Sends and receives lines of text over a socket.
class Channel {
 public:
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  /// Returns false if the other end has gone.
  bool send(std::string line);
  /// Returns nothing once the other end has gone, or has been silent for `patience_s`.
  std::optional<std::string> receive(double patience_s);
  /// Tells the other end that nothing more will be sent.
  void hang_up();
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  bool wait_for_data(double patience_s);

  FileDescriptor socket_;
  std::string received_;
  bool closed_ = false;
};

}  // namespace textune
