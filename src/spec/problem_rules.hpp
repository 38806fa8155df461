#pragma once

#include <string>

#include "model/device_info.hpp"
#include "spec/setting.hpp"

// These checks throw InputError for a problem that no variant on any device could make sense of.
namespace textune {

/// Throws an InputError that says where a key was written. For a key that was left to its default,
/// the error names `spec_name`.
struct Blame {
  const std::string& spec_name;
  const Settings& given;

  [[noreturn]] void operator()(Key key, std::string_view why) const;
};

void check_input(const Blame& blame, const Input& input);
/// Checks the pattern's parameters and the user's kernel, except what depends on the output.
void check_work(const Blame& blame, const Draft& draft, const Problem& problem);
/// Checks the output, and that it fits in memory together with the inputs. `device` may be null.
void check_sizes(const Blame& blame, const Problem& problem, const DeviceInfo* device);
/// Checks that the buffers of the user's kernel, if there is one, fit in memory. The caller must
/// add the spec's name to the error.
void check_kernel_buffers(const Problem& problem, const DeviceInfo* device);

}  // namespace textune
