#include "backends/discovery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>

#include "model/error.hpp"

namespace textune {
namespace {

struct DeviceId {
  const Backend* backend;
  int index = 0;
};

DeviceId parse_device_id(const std::string& id) {
  std::string text = id;
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto colon = text.find(':');
  const Backend* backend = find_backend(std::string_view(text).substr(0, colon));
  if (backend != nullptr && colon == std::string::npos) return {backend};
  int index = -1;
  const char* end = text.data() + text.size();
  if (backend != nullptr && std::from_chars(&text[colon + 1], end, index).ptr == end &&
      index >= 0) {
    return {backend, index};
  }
  throw InputError(
      fmt::format("--device: '{}' is not a device; write cuda:0, opencl:0 or vulkan:0, as `textune "
                  "devices` lists them",
                  id));
}

template <class T>
void append_all(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

void absorb(Survey& into, const Survey& more) {
  append_all(into.devices, more.devices);
  append_all(into.missing, more.missing);
  append_all(into.unusable, more.unusable);
}

std::vector<std::string> notes_of(const Survey& found) {
  std::vector<std::string> notes = found.unusable;
  append_all(notes, found.missing);
  return notes;
}

DeviceInfo with_probes(const DeviceInfo& listed, Probes probes) {
  const auto [backend, index] = parse_device_id(listed.id);
  return backend->probed == nullptr ? listed : backend->probed(index, probes);
}

int preference_rank(const DeviceInfo& device) {
  if (device.kind == DeviceKind::cpu) return 2;
  return device.integrated ? 1 : 0;
}

[[noreturn]] void throw_none(const std::string& wanted, const Survey& found) {
  std::vector<std::string> sentences{wanted};
  for (const auto& device : found.devices) {
    sentences.push_back(fmt::format("Found {} ({})", device.id, device.name));
  }
  append_all(sentences, notes_of(found));
  throw UnavailableError(fmt::format("{}", fmt::join(sentences, ". ")));
}

DeviceInfo named_device(const std::string& id) {
  const auto [backend, index] = parse_device_id(id);
  const std::string canonical = fmt::format("{}:{}", backend->name(), index);
  const Survey found = backend->survey();
  const auto match = std::ranges::find(found.devices, canonical, &DeviceInfo::id);
  if (match == found.devices.end()) throw_none("no usable device " + canonical, found);
  return *match;
}

DeviceInfo default_device(bool require_gpu) {
  Survey found;
  for (const Backend* backend : all_backends()) {
    // Starting a back end may load every vendor's runtime: skip that where it can't win.
    if (std::ranges::all_of(found.devices, preference_rank)) absorb(found, backend->survey());
  }
  if (found.devices.empty()) throw_none("no usable device", found);
  const DeviceInfo& best = *std::ranges::min_element(found.devices, {}, preference_rank);
  if (require_gpu && best.kind != DeviceKind::gpu) {
    throw_none("--require-gpu: no usable GPU", found);
  }
  for (const auto& reason : found.unusable) {
    fmt::print(stderr, "textune: warning: {}. Using {} instead\n", reason, best.id);
  }
  return best;
}

}  // namespace

Discovery discover_devices() {
  Survey found;
  for (const Backend* backend : all_backends()) absorb(found, backend->survey());
  Discovery discovery{.notes = notes_of(found)};
  for (const auto& device : found.devices) {
    try {
      discovery.devices.push_back(with_probes(device, Probes::all));
    } catch (const UnavailableError& error) {
      discovery.notes.emplace_back(error.what());
    }
  }
  const auto best = std::ranges::min_element(discovery.devices, {}, preference_rank);
  if (best != discovery.devices.end()) discovery.default_id = best->id;
  for (const Backend* backend : all_backends()) {
    if (backend->offline == nullptr ||
        std::ranges::count(found.devices, backend->name(), &DeviceInfo::backend) > 0)
      continue;
    if (const auto note = backend->offline->missing(); !note.empty())
      discovery.notes.push_back(note);
  }
  return discovery;
}

DeviceInfo choose_device(const std::string& id, bool require_gpu, Probes probes) {
  const DeviceInfo device = id.empty() ? default_device(require_gpu) : named_device(id);
  if (require_gpu && device.kind != DeviceKind::gpu) {
    throw UnavailableError(fmt::format("--require-gpu: {} ({}) is a CPU; see `textune devices`",
                                       device.id, device.name));
  }
  return with_probes(device, probes);
}

std::unique_ptr<Device> open_device(const std::string& id, Probes probes) {
  const DeviceInfo device = id.empty() ? default_device(false) : named_device(id);
  const int index = parse_device_id(device.id).index;
  try {
    return backend_of(device).open(index, probes);
  } catch (const DeviceError& error) {
    throw UnavailableError(
        fmt::format("{} ({}) can't be opened: {}", device.id, device.name, error.what()));
  }
}

DeviceInfo offline_target(const std::string& architecture) {
  const auto has_compiler = [](const Backend* backend) { return backend->offline != nullptr; };
  return (*std::ranges::find_if(all_backends(), has_compiler))->offline->target(architecture);
}

bool repair_runtime_cache(const DeviceInfo& device) {
  const auto repair = backend_of(device).repair_cache;
  return repair != nullptr && repair(device);
}

}  // namespace textune
