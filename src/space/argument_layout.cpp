#include "space/argument_layout.hpp"

#include <algorithm>
#include <bit>

#include "model/image.hpp"

namespace textune {
namespace {

constexpr std::int64_t handle_bytes = 8;

ArgumentLayout leaf_layout(const KernelArgument& argument, const LayoutRules& rules) {
  if (argument.kind != ArgumentKind::scalar) {
    const std::int64_t size =
        argument.kind == ArgumentKind::texture ? rules.texture_bytes : handle_bytes;
    return {{{&argument, 0, size}}, size, handle_bytes};
  }
  const auto channels = static_cast<unsigned>(argument.format.channels);
  const std::int64_t channel_bytes = argument.is_long ? 8 : traits(argument.format.scalar).bytes;
  const bool is_padded = rules.pads_vectors && (channels == 3 || std::has_single_bit(channels));
  const std::int64_t element = channel_bytes * (is_padded ? std::bit_ceil(channels) : channels);
  const std::int64_t align = is_padded                        ? element
                             : channels == 2 || channels == 4 ? std::min<std::int64_t>(element, 16)
                                                              : channel_bytes;
  return {{{&argument, 0, element}}, element * std::ssize(argument.value) / channels, align};
}

}  // namespace

ArgumentLayout layout_of(const KernelArgument& argument, const LayoutRules& rules) {
  ArgumentLayout layout = argument.is_struct() ? ArgumentLayout{} : leaf_layout(argument, rules);
  layout.align_bytes = std::max<std::int64_t>(layout.align_bytes, argument.align_bytes);
  if (!argument.is_struct()) return layout;
  for (const KernelArgument& member : argument.members) {
    const ArgumentLayout part = layout_of(member, rules);
    const std::int64_t start = round_up(layout.size_bytes, part.align_bytes);
    for (ArgumentLayout::Leaf leaf : part.leaves) {
      leaf.offset_bytes += start;
      layout.leaves.push_back(leaf);
    }
    layout.size_bytes = start + part.size_bytes;
    layout.align_bytes = std::max(layout.align_bytes, part.align_bytes);
  }
  layout.size_bytes = round_up(layout.size_bytes, layout.align_bytes);
  return layout;
}

}  // namespace textune
