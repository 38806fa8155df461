// Times textune's rotation against the hand-written one in rotate.comp, in turns, by plain loads
// and by the hardware filter.
//   textune-vulkan-rotate [INDEX]    The device is vulkan:INDEX, by default vulkan:0.

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numbers>

#include "backends/discovery.hpp"
#include "backends/vulkan/images.hpp"
#include "data/problem_data.hpp"
#include "measure/workbench.hpp"
#include "space/variants.hpp"
#include "spec/problem_json.hpp"
#include "tuner/statistics.hpp"

namespace textune::vulkan {
namespace {

constexpr int side = 1024;
constexpr double degrees = 30;
constexpr std::int64_t image_bytes = sizeof(float) * side * side;
constexpr auto compute = vk::ShaderStageFlagBits::eCompute;

/// The hand-written shader, with a device and an image of its own.
class HandWritten {
 public:
  HandWritten(int index, bool by_texture, const Bytes& texels) : queue_(listed_device(index)) {
    transfers_.write(*in_, 0, texels);
    fill_level(queue_, {in_.get()}, *array_, 0);
    const auto input = by_texture ? vk::DescriptorType::eCombinedImageSampler : storage_buffer;
    make_pipeline(by_texture ? SHADER_FOLDER "/texture.spv" : SHADER_FOLDER "/loads.spv", input);
    bind_buffers_and_image(input);
  }

  double time_ms() {
    constexpr double angle = degrees * std::numbers::pi / 180;
    const Rotation rotation{side, static_cast<float>(std::cos(angle)),
                            static_cast<float>(std::sin(angle))};
    return queue_.time_ms([&] {
      const vk::raii::CommandBuffer& commands = queue_.next_command({});
      commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline_);
      commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout_, 0, set_, {});
      commands.pushConstants<Rotation>(*layout_, compute, 0, rotation);
      commands.dispatch(side / 16, side / 16, 1);
    });
  }

  void read_output(std::span<std::byte> to) { transfers_.read(*out_, 0, to); }

 private:
  struct Rotation {
    int side;
    float cosine, sine;
  };
  static constexpr auto storage_buffer = vk::DescriptorType::eStorageBuffer;

  void make_pipeline(const char* spirv_file, vk::DescriptorType input) {
    const vk::raii::Device& device = queue_.device();
    std::ifstream file(spirv_file, std::ios::binary);
    const std::vector<char> code(std::istreambuf_iterator<char>(file), {});
    const auto shader = device.createShaderModule(
        {.codeSize = code.size(), .pCode = reinterpret_cast<const std::uint32_t*>(code.data())});
    const std::array<vk::DescriptorSetLayoutBinding, 2> bindings{
        {{0, storage_buffer, 1, compute}, {1, input, 1, compute}}};
    bindings_ = device.createDescriptorSetLayout({.bindingCount = 2, .pBindings = bindings.data()});
    const vk::PushConstantRange pushed{compute, 0, sizeof(Rotation)};
    layout_ = device.createPipelineLayout({.setLayoutCount = 1,
                                           .pSetLayouts = &*bindings_,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &pushed});
    pipeline_ = device.createComputePipeline(
        nullptr,
        {.stage = {.stage = compute, .module = *shader, .pName = "main"}, .layout = *layout_});
  }

  void bind_buffers_and_image(vk::DescriptorType input) {
    const vk::raii::Device& device = queue_.device();
    const std::array<vk::DescriptorPoolSize, 2> sizes{{{storage_buffer, 1}, {input, 1}}};
    pool_ =
        device.createDescriptorPool({.maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes.data()});
    set_ =
        device
            .allocateDescriptorSets(
                {.descriptorPool = *pool_, .descriptorSetCount = 1, .pSetLayouts = &*bindings_})[0]
            .release();
    const TextureViews& views = *static_cast<const VulkanTexture&>(*texture_).views;
    const vk::DescriptorImageInfo image{*views.sampler, *views.image, views.layout};
    const vk::DescriptorBufferInfo in{in_->handle(), 0, VK_WHOLE_SIZE};
    const vk::DescriptorBufferInfo out{out_->handle(), 0, VK_WHOLE_SIZE};
    const std::array<vk::WriteDescriptorSet, 2> writes{{{.dstSet = set_,
                                                         .dstBinding = 0,
                                                         .descriptorCount = 1,
                                                         .descriptorType = storage_buffer,
                                                         .pBufferInfo = &out},
                                                        {.dstSet = set_,
                                                         .dstBinding = 1,
                                                         .descriptorCount = 1,
                                                         .descriptorType = input,
                                                         .pImageInfo = &image,
                                                         .pBufferInfo = &in}}};
    device.updateDescriptorSets(writes, {});
  }

  Queue queue_;
  Transfers transfers_{queue_};
  std::unique_ptr<VulkanBuffer> in_ = make_buffer(queue_, image_bytes);
  std::unique_ptr<VulkanBuffer> out_ = make_buffer(queue_, image_bytes);
  std::unique_ptr<Array> array_ = make_array(queue_, {.box = {side, side, 1}});
  std::unique_ptr<Texture> texture_ = make_sampled_image(queue_, *array_, {.linear = true});
  vk::raii::DescriptorSetLayout bindings_{nullptr};
  vk::raii::PipelineLayout layout_{nullptr};
  vk::raii::Pipeline pipeline_{nullptr};
  vk::raii::DescriptorPool pool_{nullptr};
  vk::DescriptorSet set_;
};

double largest_difference(Device& device, const Launch& ours, HandWritten& theirs) {
  std::vector<float> a(std::size_t{side} * side);
  std::vector<float> b(a.size());
  // A pattern's kernel ends in its output, the output's size, its fields and its table.
  device.read(*std::get<const Buffer*>(ours.arguments.end()[-4]), 0,
              std::as_writable_bytes(std::span(a)));
  theirs.read_output(std::as_writable_bytes(std::span(b)));
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::max<double>(largest, std::abs(a[i] - b[i]));
  return largest;
}

void race(Device& device, int index, bool by_texture) {
  const Problem problem = parse_problem(fmt::format(
      R"({{"image": {{"extent": [{0}, {0}]}}, "pattern": {{"name": "warp", "angle": {1}}}}})", side,
      degrees));
  Workbench workbench(device, problem);
  const Pins pins{{"storage", by_texture ? "array" : "global"}};
  const Trial trial = workbench.prepare(complete_variant(problem, pins, device.info()));
  if (trial.result.status != Status::ok) throw std::runtime_error(trial.result.reason);
  HandWritten theirs(index, by_texture, load_input(problem.inputs[0], problem.seed).levels[0]);
  theirs.time_ms();

  std::vector<double> ours_ms, theirs_ms, ratios;
  for (int round = 0; round < 101; ++round) {
    ours_ms.push_back(device.time(trial.launch).time_ms);
    theirs_ms.push_back(theirs.time_ms());
    ratios.push_back(ours_ms.back() / theirs_ms.back());
  }
  fmt::print(
      "by {:7}  {:.2f}x the time  textune {:.3g} ms, GLSL {:.3g} ms; outputs within {:.1g}\n",
      by_texture ? "texture" : "loads", tuner::median(ratios), tuner::median(ours_ms),
      tuner::median(theirs_ms), largest_difference(device, trial.launch, theirs));
}

}  // namespace
}  // namespace textune::vulkan

int main(int count, char** words) try {
  const std::string index = count > 1 ? words[1] : "0";
  const auto device = textune::open_device("vulkan:" + index);
  fmt::print("{} ({}, {})\n", device->info().name, device->info().driver,
             name_of(device->info().kind));
  for (const bool by_texture : {false, true})
    textune::vulkan::race(*device, std::stoi(index), by_texture);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "textune-vulkan-rotate: %s\n", error.what());
  return 2;
}
