// Integrates a volume along one ray for each pixel. Rays are set up in texels from the volume's
// centre, and each starts on the plane through that centre which faces the eye.
typedef struct {
  float xx, xy, x0;  // These three rows map a pixel to its ray's start.
  float yx, yy, y0;
  float zx, zy, z0;
  float forward_x, forward_y, forward_z;
  float spread;  // It is 1 over the eye's distance.
  float half_x, half_y, half_z;
  float x_unit, y_unit, z_unit;
  float centre_x, centre_y, centre_z;
  float step, max_steps, weight;
} Pattern;

// Narrows the span of steps to where the ray lies between two faces.
FUNCTION void clip_ray(float origin, float stride, float half_side, float* enter, float* leave) {
  const float steps_per_texel = 1.0f / fmaxf(fabsf(stride), 1e-6f);
  const float to_middle = stride < 0.0f ? origin : -origin;
  *enter = fmaxf(*enter, (to_middle - half_side) * steps_per_texel);
  *leave = fminf(*leave, (to_middle + half_side) * steps_per_texel);
}

FUNCTION Value pattern(SOURCE(image), Pattern p, GLOBAL const float* RESTRICT table, int x, int y,
                       int z) {
  const float ox = p.xx * (float)x + (p.xy * (float)y + p.x0);
  const float oy = p.yx * (float)x + (p.yy * (float)y + p.y0);
  const float oz = p.zx * (float)x + (p.zy * (float)y + p.z0);
  float dx = ox * p.spread + p.forward_x;
  float dy = oy * p.spread + p.forward_y;
  float dz = oz * p.spread + p.forward_z;
  const float to_step = p.step / sqrtf(dx * dx + dy * dy + dz * dz);
  dx *= to_step;
  dy *= to_step;
  dz *= to_step;

  float enter = -1e30f, leave = 1e30f;
  clip_ray(ox, dx, p.half_x, &enter, &leave);
  clip_ray(oy, dy, p.half_y, &enter, &leave);
  clip_ray(oz, dz, p.half_z, &enter, &leave);
  const float steps = fminf(leave - enter, p.max_steps);

  const float first = enter + 0.5f;
  const float u = (ox + first * dx) * p.x_unit + p.centre_x, du = dx * p.x_unit;
  const float v = (oy + first * dy) * p.y_unit + p.centre_y, dv = dy * p.y_unit;
  const float s = (oz + first * dz) * p.z_unit + p.centre_z, ds = dz * p.z_unit;
  Value sum = value_zero();
  for (float n = 0.0f; n < steps; n += 1.0f) {
    // The last step counts only for the part of it that lies inside.
    sum = value_mad(sum, sample_3d(image, n * du + u, n * dv + v, n * ds + s),
                    fminf(steps - n, 1.0f));
  }
  return value_scale(sum, p.weight);
}
