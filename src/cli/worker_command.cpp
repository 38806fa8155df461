#include <memory>

#include "cli/command.hpp"
#include "measure/worker.hpp"

namespace textune {

Command worker_command() {
  const auto device = std::make_shared<std::string>();
  return {.name = "worker",
          .options = {{"DEVICE", "The device to measure on", device.get(), true}},
          .run = [device] {
            serve_as_worker(*device);
            return exit_fine;
          }};
}

}  // namespace textune
