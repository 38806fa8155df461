#pragma once

#include <string>

#include "model/device_info.hpp"
#include "spec/setting.hpp"

// What no variant on any device could make sense of. Each check throws InputError.
namespace textune {

/// Says where a key was written, or that it was left to its default in `spec_name`.
struct Blame {
  const std::string& spec_name;
  const Settings& given;

  [[noreturn]] void operator()(Key key, std::string_view why) const;
};

void check_input(const Blame& blame, const Input& input);
/// The pattern's parameters and the kernel, as far as they don't depend on the output.
void check_work(const Blame& blame, const Draft& draft, const Problem& problem);
/// The output, and whether everything fits in memory. `device` may be null.
void check_sizes(const Blame& blame, const Problem& problem, const DeviceInfo* device);
/// The sizes of the buffers that the user's kernel takes, if there is one. It names no file.
void check_kernel_buffers(const Problem& problem, const DeviceInfo* device);

}  // namespace textune
