#pragma once

#include "model/sampler.hpp"
#include "stand_in/driver/arrays.hpp"
#include "stand_in/shim/interface.h"

namespace stand_in {

/// A texture or surface object, with its descriptor put in the reference sampler's terms.
struct Texture {
  Geometry geometry = Geometry::d2;
  bool is_surface = false;
  textune::Image image;  ///< Its format says how the texels are read.
  textune::Sampler sampler;
  bool blends_border_row = false;

  std::shared_ptr<ArrayStore> array;  ///< Null over linear memory.
  int level = 0;                      ///< Of the array, where the view starts.
  std::weak_ptr<Allocation> memory;
  const std::byte* first_texel = nullptr;
  std::int64_t pitch_bytes = 0;
};

/// These throw a Failure where the GPU would fault, or return nonsense.
Words fetch_texture(const Context& context, CUtexObject handle, const Fetch& fetch);
void access_surface(const Context& context, CUsurfObject handle, const SurfaceAccess& access);

}  // namespace stand_in
