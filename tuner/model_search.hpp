#pragma once

#include <memory>

#include "tuner/search.hpp"

namespace textune::tuner {

/// Makes a search that uses Bayesian optimisation over a Gaussian process.
std::unique_ptr<Search> make_model_search(const Space& space, const SearchOptions& options);

}  // namespace textune::tuner
