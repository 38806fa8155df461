#include <memory>

#include "cli/command.hpp"
#include "measure/worker.hpp"

namespace textune {

Command worker_command() {
  const auto device = std::make_shared<std::string>();
  const auto without_textures = std::make_shared<bool>();
  return {
      .name = "worker",
      .options = {{"DEVICE", "The device to measure on", device.get(), true},
                  {"--without-textures", "Leave the textures unprobed", without_textures.get()}},
      .run = [device, without_textures] {
        serve_as_worker(*device, *without_textures ? Probes::without_textures : Probes::all);
        return exit_fine;
      }};
}

}  // namespace textune
