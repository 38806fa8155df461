// One step of a linear congruential generator. Only its high bits are used.
FUNCTION u32 next_random(u32 state) { return state * 1664525u + 1013904223u; }

// Hashes a position into a first state for `next_random`, unrelated to that of its neighbours.
FUNCTION u32 seed_random(int seed, int x, int y, int z) {
  u32 state = (u32)seed + (u32)x * 0x9e3779b1u + (u32)y * 0x85ebca77u + (u32)z * 0xc2b2ae3du;
  state = (state ^ (state >> 16)) * 0x7feb352du;
  state = (state ^ (state >> 15)) * 0x846ca68bu;
  return state ^ (state >> 16);
}

// Turns a state into a whole number in [-2^23, 2^23), which a float holds exactly.
FUNCTION float signed_random(u32 state) { return (float)((i32)state >> 8); }

// The result is within 3 ulps. An exact division would cost more than the fetch that it serves.
FUNCTION float reciprocal(float x) { return QUICK_DIVIDE(1.0f, x); }

// One row of a matrix times (x, y, z, 1). As a float4 a row takes one load, not four.
FUNCTION float row_times(float4 row, float x, float y, float z) {
  return row.x * x + (row.y * y + (row.z * z + row.w));
}
