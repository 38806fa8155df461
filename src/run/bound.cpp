#include "run/bound.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spec/variant_json.hpp"

namespace textune {
namespace {

/// A kernel that does real work seldom gets nearer than this to a ceiling that holds it back.
constexpr double least_bounding_share = 0.6;
/// Past this share the ceiling plainly isn't the case's: it finds its data in a cache, or skips
/// some.
constexpr double most_bounding_share = 1.25;

/// The texel rate is a ceiling only for fetches that go through the texture unit.
double texel_share(const Problem& problem, const Case& measured) {
  const Variant variant = parse_variant(problem, measured.variant);
  const bool reads_texture = std::ranges::any_of(
      variant.methods, [](const Method& method) { return is_texture(method.storage); });
  return reads_texture ? measured.texel_rate_share.value_or(0) : 0;
}

double stored_share(const Case& measured) {
  const std::int64_t bytes = measured.source_bytes + measured.table_bytes + measured.output_bytes;
  return static_cast<double>(measured.output_bytes) /
         static_cast<double>(std::max<std::int64_t>(bytes, 1));
}

std::string code_sentence(const KernelFacts& code) {
  if (!code.registers) return "";
  std::string sentence = fmt::format(" It has {} registers", *code.registers);
  if (code.occupancy) sentence += fmt::format(" and {:.0f}% occupancy", 100 * *code.occupancy);
  if (code.spill_bytes > 0)
    sentence += fmt::format(", and spills {} bytes", code.spill_bytes.value_or(0));
  return sentence + ".";
}

}  // namespace

std::optional<Bound> bound_of(const Problem& problem, const Case& measured) {
  if (!measured.bandwidth_share) return {};
  const double memory =
      *measured.bandwidth_share > most_bounding_share ? 0 : *measured.bandwidth_share;
  const double texels = texel_share(problem, measured);
  if (std::max(memory, texels) < least_bounding_share) return Bound::none;
  if (texels > memory) return Bound::texel_rate;
  // A copy, which is the ceiling, itself stores half of its bytes.
  return stored_share(measured) > 0.6 ? Bound::stores : Bound::bandwidth;
}

std::string bound_sentences(const Problem& problem, const Case& measured) {
  const std::optional<Bound> bound = bound_of(problem, measured);
  const double memory = 100 * measured.bandwidth_share.value_or(0);
  const double texels = 100 * texel_share(problem, measured);
  std::string sentence;
  if (bound == Bound::bandwidth) {
    sentence = fmt::format(" Bandwidth bounds the winner, at {:.0f}% of a copy's.", memory);
  } else if (bound == Bound::stores) {
    sentence = fmt::format(
        " Stores bound the winner: it reaches {:.0f}% of a copy's bandwidth, and {:.0f}% of its "
        "bytes are output, so only a narrower output would gain much.",
        memory, 100 * stored_share(measured));
  } else if (bound == Bound::texel_rate) {
    sentence = fmt::format(" The texel rate bounds the winner, at {:.0f}% of its ceiling.", texels);
  } else if (bound) {
    const std::string shares =
        fmt::format("{:.0f}% of a copy's bandwidth{}", memory,
                    texels > 0 ? fmt::format(" and {:.0f}% of the texel rate", texels) : "");
    sentence = fmt::format(
        " No ceiling bounds the winner, at {}: {}.", shares,
        memory > 100 ? "its data is cached, or only partly read" : "arithmetic or latency does");
  }
  return sentence + code_sentence(measured.code);
}

}  // namespace textune
