#include "emit/emission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/fingerprint.hpp"
#include "space/variants.hpp"

namespace textune {
namespace {

constexpr std::int64_t past_32_bits = std::int64_t{1} << 31;

// Short, and the same for the same kernel.
std::string content_scope(const KernelText& text, const std::string& entry,
                          const std::string& label) {
  return fmt::format("{}_{:06x}", label,
                     Fingerprint().add(joined(specialised(text, {entry}))).value() >> 40);
}

// Level and Descriptor are declared once for the whole header, since the host fills them in.
std::string enclosed(const Emission& emission, const KernelText& text,
                     const std::vector<std::string>& roots, const std::string& scope) {
  std::vector<Definition> definitions = specialised(text, roots);
  std::erase_if(definitions,
                [](const Definition& d) { return d.name == "Level" || d.name == "Descriptor"; });
  const std::string code = emission.language.enclose(definitions, scope, text);
  return renamed(code, {{"Level", "textune_level"}, {"Descriptor", "textune_descriptor"}});
}

EmittedKernel own_kernel(const Emission& emission, const KernelText& text, const std::string& entry,
                         const std::string& label) {
  const std::string scope = content_scope(
      text, entry, emission.language.has_namespaces ? label : emission.name + "_" + label);
  return {emission.language.kernel_in(scope, entry), enclosed(emission, text, {entry}, scope)};
}

EmittedVariant planned_variant(const Tuned& tuned) {
  EmittedVariant variant{.tuned = tuned,
                         .plans = plan_storages(tuned.problem, tuned.variant, tuned.target)};
  for (std::size_t i = 0; i < variant.plans.size(); ++i)
    variant.checks.push_back(header_check(tuned.problem.inputs[i], variant.plans[i], tuned.target));
  return variant;
}

void write_code(EmittedVariant& variant, const Emission& emission, std::size_t number) {
  Problem problem = variant.tuned.problem;
  problem.fixed_sizes = false;
  const std::int64_t most_units = variant.wide_index ? past_32_bits : 0;
  variant.code.clear();
  variant.scopes.clear();
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    const Input& input = problem.inputs[i];
    const std::string scope = fmt::format(
        "{}_variant{}", emission.language.has_namespaces ? input.name : emission.scope_of(input),
        number);
    variant.scopes.push_back(scope);
    StoragePlan plan = variant.plans[i];
    std::vector<std::string> roots{"VALUE"};
    if (problem.kernel) roots = sampling_calls();
    if (problem.has_kernel_as_written()) roots = {"VALUE", "width_of", "layers_of", "levels_of"};
    for (const SamplingCall& call : emission.calls_of(input)) roots.emplace_back(call.function);
    if (!problem.kernel) {
      const KernelText text =
          pattern_text(problem, variant.tuned.variant, plan, {}, emission.dialect(), most_units);
      if (plan.method.fetch != Fetch::tile) {
        roots.emplace_back("pattern_kernel");
        variant.code += enclosed(emission, text, roots, scope);
        variant.kernel = emission.language.kernel_in(scope, "pattern_kernel");
        continue;
      }
      // A tile doesn't fit behind a sampling call: it comes as the kernel, and the calls use loads.
      variant.code += enclosed(emission, text, {"pattern_kernel"}, scope + "_tiled");
      variant.kernel = emission.language.kernel_in(scope + "_tiled", "pattern_kernel");
      plan.method.fetch = Fetch::load;
    }
    variant.code += enclosed(
        emission, sampler_text(input, plan, emission.dialect(), false, most_units), roots, scope);
  }
}

// Plain loads of one channel at a time, with 64-bit indices: legal at any size and alignment.
EmittedVariant fallback_variant(Tuned tuned) {
  if (!tuned.problem.kernel) tuned.variant = complete_variant(tuned.problem, {}, tuned.target);
  // Any count of slices above 1 gives a kernel for every count.
  if (!tuned.problem.kernel) tuned.problem.output.box[2] = 2;
  tuned.variant.methods.assign(tuned.problem.inputs.size(), {});
  EmittedVariant variant = planned_variant(tuned);
  variant.wide_index = true;
  for (StoragePlan& plan : variant.plans) {
    plan.source.unit_bytes =
        std::gcd(plan.source.unit_bytes, traits(plan.texel.piece.scalar).bytes);
  }
  return variant;
}

bool indexes_past_32_bits(const EmittedVariant& variant) {
  const auto is_large = [](const StoragePlan& plan) {
    return plan.memory().size_bytes >= past_32_bits;
  };
  return output_bytes(variant.tuned.problem) >= past_32_bits ||
         std::ranges::any_of(variant.plans, is_large);
}

bool is_same_variant(const EmittedVariant& a, const EmittedVariant& b) {
  const auto binds_alike = [](const StoragePlan& p, const StoragePlan& q) {
    return p.copy.has_value() == q.copy.has_value() && p.source.unit_bytes == q.source.unit_bytes &&
           (!p.texture || p.texture->shape.format == q.texture->shape.format);
  };
  return a.tuned.variant == b.tuned.variant && a.code == b.code &&
         std::ranges::equal(a.plans, b.plans, binds_alike);
}

// A kernel's own texture had the limits of any native array, so another such array loses nothing.
bool serves_every_size(const EmittedVariant& variant) {
  bool all = true;
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    const StoragePlan& plan = variant.plans[i];
    all &= !variant.checks[i].any() &&
           (plan.method.storage == Storage::global ||
            (plan.native && (plan.in_array() || plan.method.storage == Storage::linear)));
  }
  return all;
}

}  // namespace

DataCheck header_check(const Input& input, const StoragePlan& plan, DeviceInfo target) {
  target.weight_bits = std::min(target.weight_bits, 8);
  return data_check(input, plan, target);
}

SetupSteps header_steps(const EmittedVariant& variant, std::size_t input) {
  // Three levels that are built call for every kernel that builds one.
  Input built = variant.tuned.problem.inputs[input];
  if (built.image.levels > 1) built.image.levels = std::max(built.image.levels, 3);
  built.data.clear();
  built.file_per = FilePer::level;
  return setup_steps(built, variant.plans[input], variant.checks[input], variant.tuned.target);
}

bool Emission::has_spare(const EmittedVariant& variant, std::size_t input) const {
  return has_fallback &&
         (variant.checks[input].any() || is_constant_symbol(variant.plans[input], dialect()));
}

bool Emission::has_spares(const EmittedVariant& variant) const {
  bool any = false;
  for (std::size_t i = 0; i < variant.plans.size(); ++i) any |= has_spare(variant, i);
  return any;
}

bool Emission::has_any_spare() const {
  return std::ranges::any_of(variants, [&](const EmittedVariant& one) { return has_spares(one); });
}

std::string Emission::call_prefix(std::size_t input) const {
  return input == 0 ? "textune_" : "textune_" + problem().inputs[input].name + "_";
}

std::string Emission::scope_of(const Input& input) const {
  return problem().kernel ? name + "_" + input.name : name;
}

std::vector<std::string> Emission::input_scopes() const {
  std::vector<std::string> scopes;
  for (const Input& input : problem().inputs) scopes.push_back(scope_of(input));
  return scopes;
}

std::string Emission::name_in(const std::string& scope, const std::string& member) const {
  return language.has_namespaces ? scope + "::" + member : scoped(scope, member);
}

std::span<const SamplingCall> Emission::calls_of(const Input& input) const {
  static constexpr std::array<SamplingCall, 4> calls{{
      {"sample_texel", "fetch_texel", "int x, int y = 0, int z = 0, int layer = 0",
       "x, y, z, layer"},
      {"sample", "fetch_at", "float x, float y = 0, float z = 0, int layer = 0", "x, y, z, layer"},
      {"sample_lod", "fetch_lod", "float x, float y, float z, int layer, float lod",
       "x, y, z, layer, lod"},
      {"sample_grad", "fetch_grad", "float x, float y, float z, int layer, Gradients g",
       "x, y, z, layer, g"},
  }};
  // A variant is planned for the calls that its pattern makes, and serves the simpler ones too.
  const Access access = access_of(problem());
  return std::span(calls).first(access == Access::texels      ? 1
                                : access >= Access::gradients ? 4
                                : input.image.levels > 1      ? 3
                                                              : 2);
}

std::vector<EmittedKernel> Emission::setup_kernels(const std::vector<SetupStep>& steps) const {
  std::vector<EmittedKernel> kernels;
  kernels.reserve(steps.size());
  for (const SetupStep& step : steps)
    kernels.push_back(own_kernel(*this, step.text, step.entry, "setup"));
  return kernels;
}

Emission plan_emission(const std::vector<Tuned>& results, const HeaderLanguage& language,
                       const HeaderOptions& options) {
  Emission emission{.language = language, .name = options.name, .results = results};
  for (const Tuned& tuned : results) {
    EmittedVariant variant = planned_variant(tuned);
    variant.wide_index = indexes_past_32_bits(variant);
    write_code(variant, emission, 0);
    const auto same = std::ranges::find_if(
        emission.variants, [&](const auto& other) { return is_same_variant(variant, other); });
    emission.variant_of.push_back(static_cast<int>(same - emission.variants.begin()));
    // Constant memory belongs to the general kernel's scope, which a second kernel would not share.
    const bool fixes = tuned.problem.fixed_sizes && !tuned.problem.kernel &&
                       !is_constant_symbol(variant.plans[0], language.dialect);
    emission.fixed_kernels.push_back(
        fixes ? own_kernel(emission,
                           pattern_text(tuned.problem, tuned.variant, variant.plans[0], tuned.model,
                                        language.dialect),
                           "pattern_kernel", "fixed")
              : EmittedKernel{});
    if (same == emission.variants.end()) emission.variants.push_back(std::move(variant));
  }
  emission.has_fallback =
      options.always_falls_back || !std::ranges::all_of(emission.variants, serves_every_size);
  if (emission.has_fallback) emission.variants.push_back(fallback_variant(results[0]));
  for (std::size_t k = 0; k < emission.variants.size(); ++k)
    write_code(emission.variants[k], emission, k);
  return emission;
}

Emission timed_emission(const Tuned& tuned, const std::vector<StoragePlan>& plans,
                        const HeaderLanguage& language) {
  Emission emission{.language = language,
                    .name = "textune",
                    .results = {tuned},
                    .variant_of = {0},
                    .fixed_kernels = {{}},
                    .variants = {{tuned, plans, std::vector<DataCheck>(plans.size())}},
                    .is_timed = true};
  write_code(emission.variants[0], emission, 0);
  return emission;
}

}  // namespace textune
