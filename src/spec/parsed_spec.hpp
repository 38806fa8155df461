#pragma once

#include <set>
#include <string>

#include "spec/plan.hpp"
#include "spec/spec.hpp"

namespace textune {

struct Spec::Parsed {
  std::string name;
  Plan plan;
  std::set<std::string> files;  ///< Every path that the spec and its flags name.
};

}  // namespace textune
