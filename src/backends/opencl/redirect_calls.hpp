#pragma once

#include <string>
#include <string_view>

#include "model/image.hpp"

namespace textune::opencl {

/// The input that a read-only image of the user's kernel stands for.
struct RedirectedImage {
  Image image;
  std::string prefix;  ///< Each of the sampler's names for this input starts so.
  bool rounds = false;
};

/// Whether `function` is one of OpenCL's that read an image or ask about it.
bool is_image_function(std::string_view function);

/// Defines `name`, which does what the OpenCL function does. It takes the input's PARAMETERS in
/// place of the image and the sampler.
std::string image_function(std::string_view function, const std::string& name,
                           const RedirectedImage& input, bool has_sampler);

}  // namespace textune::opencl
