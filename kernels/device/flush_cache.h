// Evicts the caches by reading one word of every 32-byte sector of a large buffer. No word is 0, so
// the store never happens: it only keeps the compiler from dropping the load.
#ifdef __OPENCL_VERSION__
__kernel void flush_cache(__global unsigned int* words) {
  const size_t sector = get_global_id(0);
#elif defined(__SLANG__)
TEXTUNE_KERNEL void flush_cache(uint* words) {
  const size_t sector = textune_global_id().x;
#else
extern "C" __global__ void flush_cache(unsigned int* words) {
  const size_t sector = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
#endif
  if (words[sector * 8] == 0) words[0] = 1;
}
