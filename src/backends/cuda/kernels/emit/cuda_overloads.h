// CUDA's texture functions, for a textune_texture.
// clang-format off
#define TEXTUNE_LIST(...) __VA_ARGS__
#define TEXTUNE_OVERLOAD(name, geometry, form, parameters, arguments, ...)                         \
  template <class T>                                                                               \
  static __device__ __forceinline__ T name(const textune_texture& texture,                         \
                                           TEXTUNE_LIST parameters) {                              \
    const textune_detail::Call call = {__VA_ARGS__};                                               \
    T result;                                                                                      \
    unsigned long long real = texture.handle;                                                      \
    if (textune_detail::redirected<textune_detail::geometry, textune_detail::form>(                \
            texture, call, &result, &real))                                                        \
      return result;                                                                               \
    return name<T>(real, TEXTUNE_LIST arguments);                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  static __device__ __forceinline__ void name(T* result, const textune_texture& texture,           \
                                              TEXTUNE_LIST parameters) {                           \
    *result = name<T>(texture, TEXTUNE_LIST arguments);                                            \
  }
#define TEXTUNE_OVERLOADS(name, geometry, Step, steps, parameters, arguments, ...)                 \
  TEXTUNE_OVERLOAD(name, geometry, plain, parameters, arguments, __VA_ARGS__)                      \
  TEXTUNE_OVERLOAD(name##Lod, geometry, at_lod, (TEXTUNE_LIST parameters, float lod),              \
                   (TEXTUNE_LIST arguments, lod), __VA_ARGS__, lod)                                \
  TEXTUNE_OVERLOAD(name##Grad, geometry, by_gradients,                                             \
                   (TEXTUNE_LIST parameters, Step dx, Step dy), (TEXTUNE_LIST arguments, dx, dy),  \
                   __VA_ARGS__, 0, {{steps(dx)}, {steps(dy)}})
#define TEXTUNE_STEP1(d) d
#define TEXTUNE_STEP2(d) d.x, d.y
#define TEXTUNE_STEP3(d) d.x, d.y, d.z

TEXTUNE_OVERLOADS(tex1D, d1, float, TEXTUNE_STEP1, (float x), (x), x, 0, 0, 0)
TEXTUNE_OVERLOADS(tex2D, d2, float2, TEXTUNE_STEP2, (float x, float y), (x, y), x, y, 0, 0)
TEXTUNE_OVERLOADS(tex3D, d3, float4, TEXTUNE_STEP3, (float x, float y, float z), (x, y, z),
                  x, y, z, 0)
TEXTUNE_OVERLOADS(tex1DLayered, d1_array, float, TEXTUNE_STEP1, (float x, int layer), (x, layer),
                  x, 0, 0, layer)
TEXTUNE_OVERLOADS(tex2DLayered, d2_array, float2, TEXTUNE_STEP2, (float x, float y, int layer),
                  (x, y, layer), x, y, 0, layer)
TEXTUNE_OVERLOADS(texCubemap, cube, float4, TEXTUNE_STEP3, (float x, float y, float z), (x, y, z),
                  x, y, z, 0)
TEXTUNE_OVERLOADS(texCubemapLayered, cube_array, float4, TEXTUNE_STEP3,
                  (float x, float y, float z, int layer), (x, y, z, layer), x, y, z, layer)
TEXTUNE_OVERLOAD(tex1Dfetch, d1_buffer, by_index, (int index), (index), 0, 0, 0, index)
TEXTUNE_OVERLOAD(tex2Dgather, d2, gather, (float x, float y, int channel = 0), (x, y, channel),
                 x, y, 0, channel)
// clang-format on
