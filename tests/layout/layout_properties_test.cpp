#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "model/nd_array.hpp"
#include "model/source_layout.hpp"

namespace textune {
namespace {

std::int64_t any_from(std::int64_t lowest, std::int64_t highest) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

void expect_property(const std::function<void()>& property) {
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  seeded.maxSuccess = 300;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, seeded);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

struct DescribedVolume {
  NdArray array;
  Image image{.type = ImageType::d3};
  std::vector<int> axes{0, 1, 2, 3};  ///< Of each dimension: x, y, z or the channel.
};

DescribedVolume any_volume() {
  DescribedVolume volume{.array = {.element_bytes = 2}};
  for (int i = 3; i > 0; --i) std::swap(volume.axes[i], volume.axes[any_from(0, i)]);
  const std::int64_t grouped = any_from(0, 4);
  for (const int axis : volume.axes) {
    const std::int64_t group = any_from(1, 3);
    const std::int64_t size = group * (axis == 3 ? 1 : any_from(1, 3));
    const std::int64_t step = any_from(1, 3);
    const std::int64_t start = any_from(-9, 9);
    const std::int64_t reach = (size - 1) * step + any_from(0, step - 1);
    volume.array.dimensions.push_back(
        {std::string(1, "xyzc"[axis]), start, any_from(0, 1) == 0 ? start + reach : start - reach,
         step, any_from(0, 5), std::ssize(volume.array.dimensions) < grouped ? group : 0});
    if (axis == 3) volume.image.format = {Scalar::u16, static_cast<int>(size)};
    if (axis != 3) volume.image.extent[axis] = size;
  }
  volume.image.offset = any_from(0, 7);
  volume.image.layout = to_string(volume.array);
  return volume;
}

/// Visits x, y, z and the channel.
void for_each_channel(const Image& image, const auto& visit) {
  const Extent& box = image.extent;
  for (std::int64_t i = 0; i < volume(box) * image.format.channels; ++i) {
    visit(
        std::array{i % box[0], i / box[0] % box[1], i / box[0] / box[1] % box[2], i / volume(box)});
  }
}

std::int64_t offset_at(const SourceLayout& layout, const std::array<std::int64_t, 4>& at) {
  return byte_offset(layout, {at[0], at[1], at[2]}, static_cast<int>(at[3]));
}

bool is_one_to_one(const Image& image) {
  const SourceLayout layout = source_layout(image);
  std::vector<std::int64_t> offsets;
  for_each_channel(image, [&](const auto& at) { offsets.push_back(offset_at(layout, at)); });
  std::ranges::sort(offsets);
  const auto overlap = [](std::int64_t one, std::int64_t next) { return next - one < 2; };
  return offsets.front() >= 0 && offsets.back() + 2 <= layout.size_bytes &&
         std::ranges::adjacent_find(offsets, overlap) == offsets.end();
}

TEST(LayoutProperties, DescriptorsSurvivePrintingAndParsing) {
  expect_property([] {
    const NdArray array = any_volume().array;
    RC_ASSERT(parse_nd_array(to_string(array)) == array);
  });
}

TEST(LayoutProperties, DescriptorsAreOneToOne) {
  expect_property([] { RC_ASSERT(is_one_to_one(any_volume().image)); });
}

TEST(LayoutProperties, TexelsLieWhereFreeFormPutsTheirLabels) {
  expect_property([] {
    const DescribedVolume volume = any_volume();
    const SourceLayout layout = source_layout(volume.image);
    const std::int64_t group_bytes = nd_sizes(volume.array).group_bytes;
    for_each_channel(volume.image, [&](const auto& at) {
      std::vector<std::int64_t> labels;
      for (const NdDimension& each : volume.array.dimensions) {
        const auto last =
            each.start_index + each.index_dir() * (each.size() - 1) * each.granularity;
        labels.push_back(std::min(each.start_index, last) +
                         at[volume.axes[labels.size()]] * each.granularity);
      }
      const NdAddress address = nd_address(volume.array, labels).value();
      RC_ASSERT(offset_at(layout, at) ==
                volume.image.offset + address.group * group_bytes + address.offset_bytes);
    });
  });
}

TEST(LayoutProperties, TransposedPaddedAndFlippedStridesAreOneToOne) {
  expect_property([] {
    const DescribedVolume volume = any_volume();
    Image image{ImageType::d3, volume.image.extent, 1, 1, volume.image.format};
    image.strides.resize(4);
    std::int64_t step = 2;
    for (const int axis : volume.axes) {
      step += any_from(0, 3);
      image.strides[axis == 3 ? 3 : 2 - axis] = any_from(0, 1) == 0 ? step : -step;
      step *= axis == 3 ? image.format.channels : image.extent[axis];
    }
    RC_ASSERT(is_one_to_one(image));
  });
}

}  // namespace
}  // namespace textune
