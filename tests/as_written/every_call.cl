// Makes each of OpenCL's image calls, some of them in helpers and macros.
#define NEAREST (CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST)
#define AT(image, x, y) read_imageui(image, nearest, (int2)(x, y))

__constant sampler_t nearest = NEAREST;

typedef struct {
  char flip;
  float3 gain;
  int2 size;
} Settings;

float4 smoothly(__read_only image2d_t image, sampler_t sampler, float2 at) {
  return read_imagef(image, sampler, at / convert_float2(get_image_dim(image)));
}

float difference(__read_only image2d_t one, __read_only image2d_t other, sampler_t sampler,
                 float2 at) {
  return smoothly(one, sampler, at).x - smoothly(other, sampler, at).y;
}

__kernel void calls(__read_only image2d_t left, __global float* out, __read_only image2d_t right,
                    sampler_t smooth, __read_only image2d_t codes, __read_only image3d_t volume,
                    __read_only image2d_array_t layers, Settings settings,
                    __constant float* weights, __write_only image2d_t picture) {
  const sampler_t mirrored =
      CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
  const int x = get_global_id(0), y = get_global_id(1);
  __global float* to = out + 6 * (y * settings.size.x + x);
  const float2 at = (float2)(0.71f * x - 1.1f, 0.93f * y + 0.13f * x);
  to[0] = difference(left, right, smooth, at) * settings.gain.z;
  to[1] = AT(codes, x - 1, y).w * weights[1];
  to[2] = read_imagef(volume, mirrored, (float4)(0.2f * at, 0.37f, 0)).x;
  to[3] = read_imagei(layers, (int4)(x % 5, y % 4, x % 3, 0)).y * settings.flip;
  to[4] = get_image_width(codes) + 10 * get_image_depth(volume);
  to[5] = get_image_height(right) + 10 * get_image_array_size(layers);
  write_imagef(picture, (int2)(x, y), smoothly(right, smooth, at));
}
