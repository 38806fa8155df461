#pragma once

#include <set>
#include <string>

#include "io/spec.hpp"
#include "io/spec/plan.hpp"

namespace textune {

struct Spec::Parsed {
  std::string name;
  Plan plan;
  std::set<std::string> files;  ///< Every path that the spec and its flags name.
};

}  // namespace textune
