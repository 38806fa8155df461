#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "model/error.hpp"

namespace textune {

/// Makes an error that reads "FILE: message".
template <class... Arguments>
InputError file_error(const std::filesystem::path& file, fmt::format_string<Arguments...> message,
                      Arguments&&... arguments) {
  return InputError(file.string() + ": " +
                    fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Runs `action`, and puts `name` before the message of any InputError that it throws. The checks
/// in src/model know which key is wrong, but not which file it came from.
template <class Action>
auto with_error_prefix(const std::string& name, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
  }
}

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using InputStream = std::unique_ptr<std::FILE, CloseStream>;

/// Throws InputError for a missing file or a folder.
InputStream open_input(const std::filesystem::path& file);

/// Orders names as people count: slice2 comes before slice10.
bool precedes_by_number(const std::string& a, const std::string& b);

/// Reads the whole file as UTF-8, without a byte-order mark. A file whose mark says UTF-16 is
/// converted. Throws InputError if the file is larger than `limit_bytes`.
std::string read_text_file(const std::filesystem::path& file, std::int64_t limit_bytes);

}  // namespace textune
