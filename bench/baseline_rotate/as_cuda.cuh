// What baseline-rotate.cl needs of OpenCL C, so that CUDA compiles it unchanged.
#define __kernel extern "C" __global__
#define __global
#define static static __device__

static int get_global_id(int axis) {
  return axis == 0 ? blockIdx.x * blockDim.x + threadIdx.x : blockIdx.y * blockDim.y + threadIdx.y;
}
static int clamp(int i, int lowest, int highest) { return min(max(i, lowest), highest); }
static float mix(float a, float b, float t) { return a + (b - a) * t; }
static float4 mix(float4 a, float4 b, float t) {
  return make_float4(mix(a.x, b.x, t), mix(a.y, b.y, t), mix(a.z, b.z, t), mix(a.w, b.w, t));
}
static float4 convert_float4(uchar4 v) { return make_float4(v.x, v.y, v.z, v.w); }
static float4 operator*(float4 v, float k) {
  return make_float4(v.x * k, v.y * k, v.z * k, v.w * k);
}
