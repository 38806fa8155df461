// These small reads have known answers, which show what an OpenCL runtime gets wrong. The text of
// this file is part of the findings' cache key, so keep this list of probes up to date: formats,
// the bits of weights and of results, NaNs of weight 0, layers, buffer views and event times.

// Each of these samples row 0 at each x.
#define READ_ROW(name, read)                                                                   \
  __kernel void name(__read_only image2d_t image, sampler_t sampler, __global const float* xs, \
                     __global float4* out) {                                                   \
    const size_t i = get_global_id(0);                                                         \
    out[i] = convert_float4(read(image, sampler, (float2)(xs[i], 0.5f)));                      \
  }
READ_ROW(read_floats, read_imagef)
READ_ROW(read_unsigned, read_imageui)
READ_ROW(read_signed, read_imagei)

__kernel void read_layer_one(__read_only image2d_array_t image, sampler_t sampler,
                             __global float4* out) {
  out[0] = read_imagef(image, sampler, (float4)(0.5f, 0.5f, 1.0f, 0.0f));
}
