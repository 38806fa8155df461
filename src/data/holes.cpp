#include "data/holes.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <mutex>

#include "data/problem_data.hpp"
#include "data/texels.hpp"
#include "model/error.hpp"
#include "model/fingerprint.hpp"

namespace textune {
namespace {

/// NaN and the infinities are the floats whose exponent has every bit set.
template <class Word>
bool any_has_all_bits(const Bytes& floats, Word exponent) {
  Word found = 0;
  for (std::size_t at = 0; at < floats.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, floats.data() + at, sizeof word);
    found |= (word & exponent) == exponent;
  }
  return found != 0;
}

bool holds_non_finite(const Bytes& floats, int bytes_each) {
  if (bytes_each == 2) return any_has_all_bits<std::uint16_t>(floats, 0x7c00);
  if (bytes_each == 4) return any_has_all_bits<std::uint32_t>(floats, 0x7f80'0000);
  return any_has_all_bits<std::uint64_t>(floats, 0x7ff0'0000'0000'0000);
}

/// Nothing for raw bytes, CSV and textures, which it may take the image to make sense of.
std::optional<bool> array_has_holes(const std::string& file) {
  if (is_csv_name(file)) return std::nullopt;
  const std::optional<FileArray> header = read_array(file, ReadPart::header);
  if (!header || header->texture) return std::nullopt;
  if (header->kind != ChannelKind::floating) return false;
  const std::optional<FileArray> array = read_array(file, ReadPart::all);
  return array && holds_non_finite(array->elements, array->element_bytes);
}

bool texels_have_holes(const Input& input) {
  const HostImage image = load_input(input, 0);
  const ScalarTraits& type = traits(input.image.format.scalar);
  for (int level = 0; level < std::ssize(image.levels); ++level) {
    if (!type.is_encoded() && holds_non_finite(image.levels[level], type.bytes)) return true;
    const std::int64_t texels = type.is_encoded() ? volume(level_box(image.image, level)) : 0;
    for (std::int64_t n = 0; n < texels; ++n) {
      const Texel texel = image.texel(level, n);
      if (!std::isfinite(texel[0] + texel[1] + texel[2])) return true;
    }
  }
  return false;
}

/// What has been found, by a fingerprint of what was read.
class HoleFindings {
 public:
  std::optional<bool> find(const Fingerprint& read, const auto& look) {
    const std::scoped_lock lock(looking_);
    const auto [entry, is_new] = found_.try_emplace(read.value(), false);
    try {
      if (is_new) entry->second = look();
    } catch (const InputError&) {
      return false;
    }
    return entry->second;
  }

 private:
  std::mutex looking_;
  std::map<std::uint64_t, std::optional<bool>> found_;
};

}  // namespace

bool data_has_holes(const Input& input) {
  static HoleFindings findings;
  const Image& image = input.image;
  const Scalar scalar = image.format.scalar;
  // The last two have no bits for NaN or an infinity.
  if (traits(scalar).kind != ChannelKind::floating || scalar == Scalar::rgb9e5 ||
      scalar == Scalar::bc6h)
    return false;
  bool any_raw = scalar == Scalar::rg11b10f && !input.data.empty();
  for (const std::string& file : input.data) {
    const auto found =
        findings.find(Fingerprint().add(file), [&] { return array_has_holes(file); });
    if (found == true) return true;
    any_raw = any_raw || !found;
  }
  return any_raw && findings.find(Fingerprint().add(texels_fingerprint(input)),
                                  [&] { return texels_have_holes(input); }) == true;
}

}  // namespace textune
