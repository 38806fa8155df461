#pragma once

#include <string>

#include "cli/command.hpp"
#include "model/names.hpp"
#include "tuner/search.hpp"

namespace textune {

/// The --strategy option points into this struct, so a command keeps it where it won't move.
struct StrategyOption {
  std::string name{name_of(tuner::Strategy::model)};

  [[nodiscard]] Option option() {
    constexpr auto names = names_of(tuner::Strategy{});
    return {.names = "--strategy",
            .help = "How to search (default: model)",
            .target = &name,
            .choices = {names.begin(), names.end()}};
  }

  [[nodiscard]] tuner::Strategy strategy() const {
    return from_name<tuner::Strategy>(name).value_or(tuner::Strategy::model);
  }
};

}  // namespace textune
