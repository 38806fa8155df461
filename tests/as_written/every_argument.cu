// Takes every kind of argument that real kernels have.
struct Scene {
  char flip;
  float3 gain;
  cudaTextureObject_t photo;
  double bias;
  float* out;
  int2 size;
};
struct __align__(16) Tint {
  float4 rows[2];
  const float* table;
  bool enabled;
};
__constant__ Tint tint;

template <class Sum, int TAPS>
static __global__ void __launch_bounds__(64)
    shade(const Scene scene, float2 shift, size_t pitch, cudaSurfaceObject_t mirror) {
  extern __shared__ float row[];
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  Sum sum = 0;
  for (int i = 0; i < TAPS; ++i) sum += tex2D<float>(scene.photo, x + shift.x + i, y + shift.y);
  row[threadIdx.y * blockDim.x + threadIdx.x] = sum / TAPS;
  __syncthreads();
  float value = row[threadIdx.y * blockDim.x + (scene.flip ? threadIdx.x ^ 1 : threadIdx.x)];
  if (tint.enabled)
    value = value * scene.gain.z * SCALE + tint.rows[1].y + tint.table[1] + scene.bias;
#if NEGATES
  value = -(-value);
#endif
  if (x >= scene.size.x || y >= scene.size.y) return;
  scene.out[y * pitch + x] = value;
  surf2Dwrite(make_float2(value, x), mirror, (scene.size.x - 1 - x) * sizeof(float2), y);
}
