#include "setup/staged_input.hpp"

#include <algorithm>

#include "setup/stopwatch.hpp"

namespace textune {
namespace {

constexpr std::int64_t surveys_bytes = most_survey_blocks * 3 * sizeof(float);
constexpr std::int64_t verdict_bytes = 16;

}  // namespace

StagedInput::StagedInput(const DeviceSource& source, StoragePlan plan, const NarrowedRange& range)
    : source_(source),
      plan_(std::move(plan)),
      range_(range),
      check_(data_check(source.input(), plan_, source.device().info())) {
  const Stopwatch clock;
  const Input& input = source.input();
  if (plan_.copy) copy_ = source.device().allocate(plan_.copy->size_bytes);
  if (plan_.ranged() || check_.filter) surveys_ = source.device().allocate(surveys_bytes);
  if (check_.any()) verdict_ = source.device().allocate(verdict_bytes);
  if (input.image.levels > 1) {
    std::vector<KernelLevel> levels;
    for (int level = 0; level < input.image.levels; ++level)
      levels.push_back(sampled_level(input, plan_, level));
    level_table_ = upload(source.device(), std::as_bytes(std::span(levels)));
  }
  if (plan_.texture) create_textures();
  creation_ms_ = 1e3 * clock.elapsed_s();
}

BufferView StagedInput::view_of(int level, int plane) const {
  const SourceLayout layout = plan_.copy   ? plan_.copy->levels[level]
                              : level == 0 ? plan_.source.levels[0]
                                           : chain_plan(source_.input().image).levels[level];
  BufferView view{
      .buffer = plan_.copy   ? copy_.get()
                : level == 0 ? &source_.buffer()
                             : source_.chain(),
      .offset_bytes = layout.offset_bytes + plane * layout.channel_stride_bytes,
      .row_pitch_bytes = layout.axes[plan_.texture->slice_axis == 1 ? 2 : 1].stride_bytes};
  if (plan_.texture->shape.box[2] > 1) view.slice_pitch_bytes = layout.axes[2].stride_bytes;
  return view;
}

void StagedInput::create_textures() {
  Device& device = source_.device();
  const ArrayShape& shape = plan_.texture->shape;
  if (plan_.method.storage == Storage::linear) {
    const BufferView view = view_of(0, 0);
    const std::int64_t texels =
        (plan_.memory().size_bytes - view.offset_bytes) / texel_bytes(shape.format);
    textures_.push_back(
        device.linear_texture({view.buffer, view.offset_bytes}, shape.format, texels));
    return;
  }
  for (int plane = 0; plane < plan_.texel.pieces; ++plane) {
    const TextureState state =
        state_of_plane(*plan_.texture, source_.input().sampler, plan_.texel, plane);
    if (!plan_.in_array()) {
      textures_.push_back(
          device.pitched_texture(view_of(0, plane), shape.format, shape.box, state));
      continue;
    }
    const Array& array = *arrays_.emplace_back(device.create_array(shape));
    textures_.push_back(shape.surface ? device.surface(array) : device.array_texture(array, state));
  }
}

bool StagedInput::needs_updates() const {
  return copy_ || verdict_ || !arrays_.empty() || source_.input().builds_levels();
}

void StagedInput::update() {
  Device& device = source_.device();
  const Input& input = source_.input();
  if (!update_launches_) {
    std::vector<SetupStep> steps = mip_steps(input, device.info());
    const Backend backend = device.info().backend;
    std::ranges::move(survey_steps(input, plan_, check_, backend), std::back_inserter(steps));
    std::ranges::move(copy_steps(input, plan_, backend), std::back_inserter(steps));
    update_launches_ =
        source_.launches(steps, {copy_.get(), surveys_.get(), verdict_.get()}, range_);
  }
  for (const Launch& launch : *update_launches_) device.launch(launch);
  for (int plane = 0; plane < std::ssize(arrays_); ++plane) {
    for (int level = 0; level < input.image.levels; ++level)
      device.copy_to_array(view_of(level, plane), *arrays_[plane], level);
  }
}

double StagedInput::time_exchanges_ms() const {
  if (!verdict_) return 0;
  Device& device = source_.device();
  Bytes surveys(surveys_bytes);
  Bytes verdict(verdict_bytes);
  const Stopwatch clock;
  if (surveys_) device.read(*surveys_, 0, surveys);
  device.write(*verdict_, 0, verdict);
  if (check_.narrows) device.read(*verdict_, 0, verdict);
  return 1e3 * clock.elapsed_s();
}

std::vector<Argument> StagedInput::arguments(const std::string& scope) const {
  const Input& input = source_.input();
  const Buffer* memory = plan_.copy && !plan_.in_array() ? copy_.get() : &source_.buffer();
  const Backend backend = source_.device().info().backend;
  std::vector<Argument> arguments;
  auto texture = textures_.begin();
  for (const SourceParameter& parameter : source_parameters(input, plan_, backend)) {
    using Kind = SourceParameter::Kind;
    switch (parameter.kind) {
      case Kind::descriptor:
        arguments.push_back(by_value(
            kernel_descriptor(sampled_level(input, plan_, 0), input.image.levels, range_)));
        break;
      case Kind::memory:
        arguments.emplace_back(memory);
        break;
      case Kind::upper_levels:
        arguments.emplace_back(source_.chain());
        break;
      case Kind::level_table:
        arguments.emplace_back(level_table_.get());
        break;
      case Kind::texture:
        arguments.emplace_back((texture++)->get());
    }
  }
  if (is_constant_symbol(plan_, backend)) {
    arguments.emplace_back(
        ConstantArgument{scoped(scope, "constant_memory"), memory, plan_.memory().size_bytes});
  }
  return arguments;
}

}  // namespace textune
