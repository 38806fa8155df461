#include "cli/device_advice.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cli/command_line.hpp"
#include "run/abler_device.hpp"

namespace textune {

void advise_abler_device(const Spec& spec, const Results& results, const std::string& output) {
  if (results.devices.size() != 1) return;
  const DeviceInfo& used = results.devices[0].info;
  const auto abler = find_abler_device(spec, used);
  if (!abler) return;
  const DeviceInfo& other = abler->device;
  const bool is_cpu = other.kind == DeviceKind::cpu;
  Words words = own_command_line();
  std::erase(words, "--resume");
  if (is_cpu) std::erase(words, "--require-gpu");
  // The command must not replace the results that have just been measured.
  std::filesystem::path beside = output;
  beside.replace_filename(fmt::format("{}-{}.json", beside.stem().string(), other.backend));
  for (std::size_t i = 1; i < words.size() && !output.empty(); ++i) {
    if (words[i - 1] == "-o" || words[i - 1] == "--output") words[i] = beside;
    if (words[i] == "-o" + output || words[i] == "--output=" + output)
      words[i] = "--output=" + beside.string();
  }
  set_option(words, "--device", other.id);
  fmt::print(stderr,
             "textune: note: {} can't run all that the spec asks for: {}. To measure that on {}{}, "
             "run:\n  {}\n",
             used.id, abler->lack, other.name, is_cpu ? ", which is a CPU" : "", shell_line(words));
}

}  // namespace textune
