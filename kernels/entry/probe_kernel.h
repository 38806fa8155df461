// Each thread samples at one given coordinate. This serves to measure error, and `textune sample`.

typedef struct {
  float x, y, z;
  int layer;
  float lod;
  Gradients g;
} Probe;

KERNEL void probe_kernel(SOURCE(image), GLOBAL const Probe* probes, GLOBAL Value* values,
                         int count) {
  const int i = global_x();
  if (i >= count) return;
  const Probe p = probes[i];
#if PROBES_GRADIENTS
  values[i] = sample_grad(image, p.x, p.y, p.z, p.layer, p.g);
#elif PROBES_LOD
  values[i] = sample_lod(image, p.x, p.y, p.z, p.layer, p.lod);
#else
  values[i] = sample_at(image, p.x, p.y, p.z, p.layer);
#endif
}
