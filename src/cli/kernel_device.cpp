#include "cli/kernel_device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/backend.hpp"
#include "space/as_written.hpp"

namespace textune {

std::string device_for(const Spec& spec, const std::string& named) {
  const UserKernel* kernel = spec.kernel();
  if (!named.empty() || kernel == nullptr || !kernel->as_written()) return named;
  const Backend& backend = *find_backend(kernel->language);
  const Survey found = backend.survey();
  const auto best = std::ranges::min_element(found.devices, {}, [](const DeviceInfo& device) {
    return std::pair(device.kind == DeviceKind::cpu, device.integrated);
  });
  if (best != found.devices.end()) return best->id;
  std::string message = language_in_words(*kernel) + ", and there is no device that runs that";
  for (const auto* notes : {&found.unusable, &found.missing}) {
    for (const std::string& note : *notes) message += ". " + note;
  }
  if (backend.offline != nullptr)
    message += ". `textune check SPEC --target sm_90` compiles it with none";
  throw UnavailableError(message);
}

}  // namespace textune
