#pragma once

#include "backends/opencl/backend.hpp"
#include "emit/emission.hpp"

// The parts of a header for OpenCL, which header.cpp puts together.
namespace textune::opencl {

/// One input's sampler under its `scope_of`, for the variant that is compiled.
std::string sampler_of(const Emission& emission, const EmittedVariant& variant, std::size_t input);

}  // namespace textune::opencl
