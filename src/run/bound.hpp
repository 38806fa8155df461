#pragma once

#include <optional>
#include <string>

#include "model/problem.hpp"
#include "results/results.hpp"

namespace textune {

/// The ceiling that holds the case back, from its shares. It is absent where the case has none.
std::optional<Bound> bound_of(const Problem& problem, const Case& measured);

/// Says what bounds the case, and what the compiler made of it. Each sentence starts with a space.
std::string bound_sentences(const Problem& problem, const Case& measured);

}  // namespace textune
