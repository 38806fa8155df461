#pragma once

#include "backends/opencl/api.hpp"
#include "model/texture_state.hpp"

// Formats, image types and sampler states in OpenCL's terms, for a device and for an emitted header
// alike. Each function throws DeviceError for what OpenCL can't express.
namespace textune::opencl {

/// One of the API's constants, with its spelling in source code.
struct Constant {
  cl_uint value;
  std::string_view name;
};

struct ImageFormat {
  Constant order;
  Constant type;
};
ImageFormat image_format(Format format);
bool has_image_format(Format format);

Constant object_type(ImageType type);

struct SamplerSettings {
  Constant normalized;
  Constant addressing;
  Constant filter;
};
SamplerSettings sampler_settings(const TextureState& state);

}  // namespace textune::opencl
