#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "model/problem_data.hpp"
#include "run/call_parameters.hpp"

namespace textune {

/// Reads a call's arrays from files, just as a spec's files are read, and owns their elements.
class CallFiles {
 public:
  /// `tuned` must outlive this. `say` is given each line that tells how an image is read.
  CallFiles(const Problem& tuned, std::function<void(const std::string&)> say)
      : tuned_(tuned), say_(std::move(say)) {}

  /// Adds the parameter's array to `call`. Only an image may have several files, which are its
  /// slices or its mip levels. Throws InputError.
  void read(const CallParameter& parameter, const std::vector<std::string>& files, Call& call);

  /// Every file that was read, with wildcards expanded.
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void read_image(const Input& tuned, const std::vector<std::string>& files, Call& call);

  const Problem& tuned_;
  std::function<void(const std::string&)> say_;
  std::deque<HostImage> images_;
  std::deque<Bytes> tables_;
  std::vector<std::string> files_;
  std::vector<std::string> warnings_;
};

}  // namespace textune
