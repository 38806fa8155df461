#include "reference/decoding_error.hpp"

namespace textune {

Scalar filtered_scalar(Scalar scalar) {
  // A driver may give BC4 and BC5 no more bits than their endpoints have.
  const Scalar decoded = decoded_scalar(scalar);
  if (decoded == scalar || !traits(scalar).normalized || is_srgb(scalar)) return decoded;
  return has_sign(scalar) ? Scalar::snorm8 : Scalar::unorm8;
}

double most_palette_error(Scalar scalar) {
  const ScalarTraits& type = traits(scalar);
  if (type.palette_steps == 1) return 0;
  // Direct3D allows one code, and 3% of the distance between the endpoints.
  const double error = 1 / type.max_code() + 0.03 * (has_sign(scalar) ? 2 : 1);
  return is_srgb(scalar) ? 1 - srgb_to_linear(1 - error) : error;
}

double decoded_copy_error(Scalar scalar) {
  // The colours of an sRGB format are codes already, so only BC3's alpha lies between two.
  const ScalarTraits& type = traits(scalar);
  if (type.palette_steps == 1 || (is_srgb(scalar) && type.encoding != Encoding::bc3)) return 0;
  // The copy is made in float32, which may take a value near a tie the other way.
  return 0.5 / traits(decoded_scalar(scalar)).max_code() + 0x1p-22;
}

}  // namespace textune
