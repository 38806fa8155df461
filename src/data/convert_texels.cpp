#include <algorithm>
#include <cfloat>
#include <cmath>

#include "data/input_file.hpp"
#include "data/texels.hpp"

namespace textune {
namespace {

/// What a number in the file is divided by, to give the value that the format stores.
double file_divisor(const FileArray& array, const ScalarTraits& target) {
  if (array.kind == ChannelKind::floating || array.is_boolean) return 1;
  if (target.kind == ChannelKind::floating) return array.white == 0 ? 1 : array.white;
  if (!target.normalized) return 1;
  if (array.white != 0) return array.white;
  // Nobody stores fractions in 32 or 64 bits: those are NumPy's default integers, holding codes.
  if (array.element_bytes > 2) return target.max_code();
  const int sign_bits = array.kind == ChannelKind::signed_integer ? 1 : 0;
  return std::ldexp(1.0, 8 * array.element_bytes - sign_bits) - 1;
}

bool holds_same_codes(const FileArray& array, Format format) {
  const ScalarTraits& target = traits(format.scalar);
  // Whole words of 32 bits are taken for packed floats.
  if (target.is_encoded())
    return array.kind == ChannelKind::unsigned_integer && array.element_bytes == target.bytes &&
           !target.is_compressed();
  return array.kind == target.kind && array.element_bytes == target.bytes &&
         file_divisor(array, target) == (target.normalized ? target.max_code() : 1);
}

std::pair<double, double> value_range(const ScalarTraits& type) {
  if (type.is_encoded()) return {0, type.encoding == Encoding::small_floats ? 64512 : 65408};
  if (type.kind == ChannelKind::floating) {
    const double wide = type.bytes == 4 ? FLT_MAX : DBL_MAX;
    return type.bytes == 2 ? std::pair(-65504.0, 65504.0) : std::pair(-wide, wide);
  }
  const double unit = type.normalized ? type.max_code() : 1;
  return {type.kind == ChannelKind::signed_integer ? (-type.max_code() - 1) / unit : 0,
          type.max_code() / unit};
}

/// A type that takes every number of the array as it stands.
Scalar lossless_scalar(const FileArray& array) {
  if (array.white != 0) return Scalar::u16;
  return array.element_bytes == 8 ? Scalar::f64 : natural_scalar(array);
}

/// The file's channel for each of the format's, or -1 for an opaque alpha.
std::vector<int> channel_sources(const FileArray& array, int channels, Format format,
                                 const std::filesystem::path& file) {
  const bool widens = array.is_picture && format.channels > channels && format.channels <= 4 &&
                      !(channels == 2 && format.channels == 3);
  if (channels != format.channels && !widens) {
    throw file_error(
        file,
        "has {} channels, but image.format {} has {}; use {}, or "
        "leave the format out",
        channels, to_string(format), format.channels,
        to_string(Format{traits(format.scalar).is_packed() ? natural_scalar(array) : format.scalar,
                         channels}));
  }
  std::vector<int> sources;
  for (int c = 0; c < format.channels; ++c) {
    const bool alpha = format.channels % 2 == 0 && c == format.channels - 1;
    if (widens && alpha) {
      sources.push_back(channels == 2 ? 1 : -1);
    } else {
      sources.push_back(widens && channels < 3 ? 0 : c);
    }
  }
  return sources;
}

/// Whether the texture's codes would lose their meaning if they were converted as a picture's are.
bool must_be_decoded(Format held, Format wanted) {
  return traits(held.scalar).is_packed() ||
         (is_srgb(held.scalar) && traits(wanted.scalar).kind == ChannelKind::floating);
}

void decode_to_floats(FileArray& array, const std::filesystem::path& file) {
  HostImage image{array.texture.value()};
  image.levels.push_back(std::move(array.elements));
  array.kind = ChannelKind::floating;
  array.element_bytes = 4;
  array.white = 0;
  check_host_memory(array_bytes(array, file), file.string());
  array.elements.assign(image.levels[0].empty() ? 0 : array_bytes(array, file), {});
  const Format floats{Scalar::f32, image.image.format.channels};
  for (std::int64_t n = 0; n * block_bytes(floats) < std::ssize(array.elements); ++n)
    encode(floats, image.texel(0, n), &array.elements[n * block_bytes(floats)]);
}

}  // namespace

Scalar natural_scalar(const FileArray& array) {
  for (const Scalar scalar : all_of<Scalar>()) {
    const ScalarTraits& type = traits(scalar);
    const int bytes = array.kind == ChannelKind::floating ? array.element_bytes
                                                          : std::min(array.element_bytes, 4);
    if (type.kind == array.kind && type.bytes == bytes && type.normalized == (array.white != 0)) {
      return scalar;
    }
  }
  return Scalar::f32;
}

Bytes convert_texels(FileArray array, int channels, Format format,
                     const std::filesystem::path& file) {
  if (array.texture) {
    const Format held = array.texture->format;
    if (format == Format{with_srgb(held.scalar, is_srgb(format.scalar)), held.channels})
      return std::move(array.elements);
    if (must_be_decoded(held, format) && !traits(format.scalar).is_compressed())
      decode_to_floats(array, file);
  }
  if (channels == stored_words(format) && holds_same_codes(array, format)) {
    return std::move(array.elements);
  }
  if (traits(format.scalar).is_compressed()) {
    throw file_error(file,
                     "holds no {} blocks, and textune is not an encoder; compress it to a DDS or "
                     "KTX2 file with a tool such as texconv, or leave image.format out",
                     to_string(format));
  }
  const std::vector<int> sources = channel_sources(array, channels, format, file);
  // Integers are sRGB codes already. Floats are linear light, and are encoded.
  if (format.scalar == Scalar::srgb8 && array.kind != ChannelKind::floating) {
    format.scalar = Scalar::unorm8;
  }
  const ScalarTraits& target = traits(format.scalar);
  const double divisor = file_divisor(array, target);
  const double opaque = array.white == 0 ? 1 : array.white / divisor;
  Texel divisors;
  divisors.fill(divisor);
  // Where the numbers are the format's own codes, each channel has its own largest one.
  if (array.white == 0 && divisor == target.max_code()) {
    for (int c = 0; c < format.channels; ++c) divisors[c] = target.max_code(c);
  }
  const auto [lowest, highest] = value_range(target);
  const double rounding = target.is_encoded() ? 0
                          : target.normalized ? 0.5 / target.max_code()
                                              : 0.5;

  const std::size_t count = array.elements.size() / array.element_bytes / channels;
  const auto size = static_cast<std::size_t>(block_bytes(format));
  Bytes texels(count * size);
  Texel texel{};
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < format.channels; ++c) {
      texel[c] =
          sources[c] < 0 ? opaque : element_at(array, i * channels + sources[c]) / divisors[c];
      if (texel[c] >= lowest - rounding && texel[c] <= highest + rounding) continue;
      const bool is_hole = !std::isfinite(texel[c]) && (has_sign(format.scalar) || !(texel[c] < 0));
      if (is_hole && target.kind == ChannelKind::floating && format.scalar != Scalar::rgb9e5)
        continue;
      throw file_error(file,
                       "texel {} holds {:g}, outside the range of image.format {}, {:g} to "
                       "{:g}; use the format {}, or rescale the data",
                       i, texel[c] * divisors[c], to_string(format), lowest * divisors[c],
                       highest * divisors[c],
                       to_string(Format{lossless_scalar(array), format.channels}));
    }
    encode(format, texel, &texels[i * size]);
  }
  return texels;
}

}  // namespace textune
