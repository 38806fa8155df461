// A bilinear rotation with clamped edges, as a Vulkan programmer would write it by hand.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Rotation { int side; float cosine, sine; };
layout(binding = 0) restrict writeonly buffer Output { float rotated[]; };
#ifdef BY_texture
layout(binding = 1) uniform sampler2D image;
#else
layout(binding = 1) restrict readonly buffer Input { float texels[]; };
#endif

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (pixel.x >= side || pixel.y >= side) return;
  const vec2 offset = vec2(pixel) + 0.5 - 0.5 * side;
  const vec2 at = mat2(cosine, sine, -sine, cosine) * offset + 0.5 * side;
#ifdef BY_texture
  rotated[pixel.y * side + pixel.x] = textureLod(image, at, 0).x;
#else
  const vec2 corner = floor(at - 0.5), weight = at - 0.5 - corner;
  const ivec2 a = clamp(ivec2(corner), 0, side - 1), b = clamp(ivec2(corner) + 1, 0, side - 1);
  const float upper = mix(texels[a.y * side + a.x], texels[a.y * side + b.x], weight.x);
  const float lower = mix(texels[b.y * side + a.x], texels[b.y * side + b.x], weight.x);
  rotated[pixel.y * side + pixel.x] = mix(upper, lower, weight.y);
#endif
}
