// CUDA's texture and surface functions. The driver does the sampling.
#pragma once

#include "language.h"

#ifndef STAND_IN_HOSTED
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#endif

namespace stand_in {

// clang-format off
template <class T> auto first_part(T value, int) -> decltype(value.x);
template <class T> T first_part(T value, long);
// clang-format on

// Registers are not converted: asking an integer texture for floats gives its bits, as on the GPU.
template <class T>
T fetch(cudaTextureObject_t texture, const Fetch& request) {
  using Part = decltype(first_part(T(), 0));
  constexpr unsigned count = sizeof(T) / sizeof(Part);
  static_assert(sizeof(Part) <= 4 && count != 3, "CUDA has no texture fetch of this type");
  const Words words = stand_in_machine->fetch(texture, request);
  Part parts[count];
  for (unsigned i = 0; i < count; ++i) parts[i] = bits_as<Part>(words.word[i]);
  return bits_as<T>(parts);
}

inline Fetch request(Geometry geometry, float x, float y, float z, int layer) {
  return {geometry, Form::plain, {x, y, z}, layer};
}

inline Fetch request(Geometry geometry, float x, float y, float z, int layer, float lod) {
  return {geometry, Form::lod, {x, y, z}, layer, lod};
}

template <class Step>
Fetch request(Geometry geometry, float x, float y, float z, int layer, Step dx, Step dy) {
  Fetch fetch{geometry, Form::gradients, {x, y, z}, layer};
  __builtin_memcpy(fetch.dx, &dx, sizeof dx < 12 ? sizeof dx : 12);
  __builtin_memcpy(fetch.dy, &dy, sizeof dy < 12 ? sizeof dy : 12);
  return fetch;
}

template <class T>
T access_surface(cudaSurfaceObject_t surface, Geometry geometry, int x_bytes, int y, int z,
                 cudaSurfaceBoundaryMode mode, bool writes, T value) {
  stand_in_machine->access_surface(
      surface, {geometry, x_bytes, y, z, Boundary(mode), writes, &value, sizeof value});
  return value;
}

}  // namespace stand_in

// A fetch that returns its result, and one that takes the result's address first.
// clang-format off
#define STAND_IN_FETCH(name, request, ...)                                                        \
  template <class T> T name(cudaTextureObject_t texture, __VA_ARGS__) {                           \
    return stand_in::fetch<T>(texture, stand_in::request);                                        \
  }                                                                                               \
  template <class T> void name(T* value, cudaTextureObject_t texture, __VA_ARGS__) {              \
    *value = stand_in::fetch<T>(texture, stand_in::request);                                      \
  }
// The plain, Lod and Grad forms of one geometry. The last arguments declare its coordinates.
#define STAND_IN_FETCHES(name, geometry, Step, x, y, z, layer, ...)                               \
  STAND_IN_FETCH(name, request(stand_in::Geometry::geometry, x, y, z, layer), __VA_ARGS__)        \
  STAND_IN_FETCH(name##Lod, request(stand_in::Geometry::geometry, x, y, z, layer, lod),           \
                 __VA_ARGS__, float lod)                                                          \
  STAND_IN_FETCH(name##Grad, request(stand_in::Geometry::geometry, x, y, z, layer, dx, dy),       \
                 __VA_ARGS__, Step dx, Step dy)
STAND_IN_FETCHES(tex1D, d1, float, x, 0, 0, 0, float x)
STAND_IN_FETCHES(tex2D, d2, float2, x, y, 0, 0, float x, float y)
STAND_IN_FETCHES(tex3D, d3, float4, x, y, z, 0, float x, float y, float z)
STAND_IN_FETCHES(tex1DLayered, d1_layered, float, x, 0, 0, layer, float x, int layer)
STAND_IN_FETCHES(tex2DLayered, d2_layered, float2, x, y, 0, layer, float x, float y, int layer)
STAND_IN_FETCHES(texCubemap, cube, float4, x, y, z, 0, float x, float y, float z)
STAND_IN_FETCHES(texCubemapLayered, cube_layered, float4, x, y, z, layer,
                 float x, float y, float z, int layer)

#define STAND_IN_SURFACE(name, geometry, y, z, ...)                                               \
  template <class T> T name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                       \
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {          \
    return access_surface(surface, stand_in::Geometry::geometry, x, y, z, mode, false, T());      \
  }                                                                                               \
  template <class T> void name##read(T* value, cudaSurfaceObject_t surface, __VA_ARGS__,          \
                                     cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {       \
    *value = access_surface(surface, stand_in::Geometry::geometry, x, y, z, mode, false, T());    \
  }                                                                                               \
  template <class T> void name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,          \
                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {      \
    access_surface(surface, stand_in::Geometry::geometry, x, y, z, mode, true, value);            \
  }
STAND_IN_SURFACE(surf1D, d1, 0, 0, int x)
STAND_IN_SURFACE(surf2D, d2, y, 0, int x, int y)
STAND_IN_SURFACE(surf3D, d3, y, z, int x, int y, int z)
STAND_IN_SURFACE(surf1DLayered, d1_layered, 0, layer, int x, int layer)
STAND_IN_SURFACE(surf2DLayered, d2_layered, y, layer, int x, int y, int layer)
STAND_IN_SURFACE(surfCubemap, cube, y, face, int x, int y, int face)
STAND_IN_SURFACE(surfCubemapLayered, cube_layered, y, face, int x, int y, int face)

template <class T>
T tex1Dfetch(cudaTextureObject_t texture, int index) {
  using namespace stand_in;
  return fetch<T>(texture, {Geometry::linear, Form::plain, {}, index});
}

template <class T>
T tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
  using namespace stand_in;
  return fetch<T>(texture, {Geometry::d2, Form::gather, {x, y}, channel});
}

template <class T>
void tex1Dfetch(T* value, cudaTextureObject_t texture, int index) {
  *value = tex1Dfetch<T>(texture, index);
}

template <class T>
void tex2Dgather(T* value, cudaTextureObject_t texture, float x, float y, int channel = 0) {
  *value = tex2Dgather<T>(texture, x, y, channel);
}
// clang-format on
