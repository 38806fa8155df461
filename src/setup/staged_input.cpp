#include "setup/staged_input.hpp"

#include <algorithm>

#include "setup/device_host.hpp"
#include "setup/stage_table.hpp"
#include "setup/stopwatch.hpp"

namespace textune {

struct StagedInput::Created {
  explicit Created(const StagedInput& staged)
      : objects{staged.source_.device(), staged.source_.kernels(), staged.source_.input(),
                staged.plan_},
        stage(staged.table_) {
    host::textune_create_storage(&context, &stage);
  }

  host::Objects objects;
  host::textune_context context{&objects};
  host::textune_stage stage;
};

StagedInput::StagedInput(const DeviceSource& source, StoragePlan plan,
                         const std::optional<host::textune_limit>& limit)
    : source_(source), plan_(std::move(plan)), has_limit_(limit.has_value()) {
  const Input& input = source.input();
  const Device& device = source.device();
  const DataCheck check = data_check(input, plan_, device.info());
  table_ = stage_table(input, plan_, check, device.dialect());
  table_.source.data = &source.buffer();
  if (!source.upper_levels().empty()) table_.source.upper_levels = source.upper_levels().data();
  // In a timing the judge rules on the data's error, so the check runs only for its cost.
  table_.limit =
      limit.value_or(host::textune_limit{.max_error = FLT_MAX, .familiar_bound = HUGE_VAL});
  const SetupSteps steps = setup_steps(input, plan_, check, device.info());
  const auto hand_over = [&](const std::vector<SetupStep>& list, host::textune_kernel* handles) {
    for (const SetupStep& step : list) *handles++ = &kernels_.emplace_back(step.kernel());
  };
  hand_over(steps.downsample, table_.method.downsample);
  hand_over(steps.survey, table_.method.survey);
  hand_over(steps.convert, table_.method.convert);
  const Stopwatch clock;
  created_ = std::make_unique<Created>(*this);
  creation_ms_ = 1e3 * clock.elapsed_s();
}

StagedInput::~StagedInput() = default;

double StagedInput::time_twin_ms() const {
  const Stopwatch clock;
  { const Created twin(*this); }
  return 1e3 * clock.elapsed_s();
}

bool StagedInput::owns_objects() const {
  return !created_->objects.buffers.empty() || !created_->objects.textures.empty();
}

bool StagedInput::needs_updates() const {
  return !created_->objects.buffers.empty() || !created_->objects.arrays.empty();
}

void StagedInput::update() {
  if (has_limit_) created_->objects.exchanges.clear();
  created_->objects.next_exchange = 0;
  host::textune_update_storage(&created_->context, &created_->stage, {});
}

bool StagedInput::update_from_host(std::span<const std::byte> source) {
  const auto& arrays = created_->objects.arrays;
  if (arrays.size() != 1 || plan_.copy || checks_data() || source_.input().image.levels > 1)
    return false;
  return source_.device().write_array(
      source, host::view_of(host::textune_texels_of(&created_->stage, 0, 0)), *arrays[0]);
}

bool StagedInput::falls_back() const { return created_->stage.falls_back != 0; }

bool StagedInput::checks_data() const { return created_->stage.verdict != nullptr; }

void StagedInput::follow_source() {
  constexpr std::size_t most_retired = 64;
  host::textune_stage& stage = created_->stage;
  stage.source.data = &source_.buffer();
  if (plan_.copy && !plan_.in_array()) return;
  stage.binding.memory = stage.source.data;
  if (!plan_.texture || plan_.in_array()) return;
  if (retired_.size() >= most_retired) retired_.clear();
  auto& textures = created_->objects.textures;
  std::ranges::move(textures, std::back_inserter(retired_));
  textures.clear();
  const int planes = plan_.method.storage == Storage::linear ? 1 : plan_.texel.pieces;
  for (int plane = 0; plane < planes; ++plane) {
    host::textune_create_texture(&created_->context, &stage, plane,
                                 host::textune_texels_of(&stage, 0, plane));
  }
}

double StagedInput::time_exchanges_ms() const {
  std::vector<host::Exchange> exchanges = created_->objects.exchanges;
  if (exchanges.empty()) return 0;
  const Stopwatch clock;
  for (host::Exchange& exchange : exchanges) carry_out(source_.device(), exchange);
  return 1e3 * clock.elapsed_s();
}

void StagedInput::read_upper_levels(HostImage& image) const {
  const host::textune_stage& stage = created_->stage;
  for (int number = 1; number < image.image.levels; ++number) {
    Bytes& level =
        image.levels.emplace_back(dense_bytes(image.image.format, level_box(image.image, number)));
    source_.device().read(*stage.chain, stage.given[number].offset, level);
  }
}

std::vector<Argument> StagedInput::arguments(const std::string& scope) const {
  host::textune_arguments arguments{};
  host::textune_add_input(&created_->stage, &arguments);
  for (const auto& texture : created_->objects.textures) arguments.list.emplace_back(texture.get());
  if (is_constant_symbol(plan_, source_.device().dialect())) {
    arguments.list.emplace_back(ConstantArgument{scoped(scope, "constant_memory"),
                                                 created_->stage.binding.memory,
                                                 plan_.memory().size_bytes});
  }
  return std::move(arguments.list);
}

}  // namespace textune
