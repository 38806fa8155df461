// These small reads have known answers, which show what an OpenCL runtime gets wrong. The text of
// this file is part of the findings' cache key, so keep this list of probes up to date: formats,
// the bits of weights and of results, NaNs of weight 0, layers, buffer views and event times.

// Samples row 0 at each x. `kind` is 0 for a float read, 1 for unsigned and 2 for signed.
__kernel void read_row(__read_only image2d_t image, sampler_t sampler, int kind,
                       __global const float* xs, __global float4* out) {
  const size_t i = get_global_id(0);
  const float2 at = (float2)(xs[i], 0.5f);
  if (kind == 0) out[i] = read_imagef(image, sampler, at);
  if (kind == 1) out[i] = convert_float4(read_imageui(image, sampler, at));
  if (kind == 2) out[i] = convert_float4(read_imagei(image, sampler, at));
}

__kernel void read_layer_one(__read_only image2d_array_t image, sampler_t sampler,
                             __global float4* out) {
  out[0] = read_imagef(image, sampler, (float4)(0.5f, 0.5f, 1.0f, 0.0f));
}
