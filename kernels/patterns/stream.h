// Reads each texel once, in order, which measures bandwidth with no reuse and no filter.
typedef struct {
  int unused;
} Pattern;

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  return sample_texel(image, x, PATTERN_AXES > 1 ? y : 0, PATTERN_AXES > 2 ? z : 0,
                      PATTERN_LAYERED ? z : 0);
}
