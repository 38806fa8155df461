#include "codegen/emit/emission.hpp"

#include <algorithm>
#include <numeric>

#include "space/variants.hpp"

namespace textune {
namespace {

constexpr std::int64_t past_32_bits = std::int64_t{1} << 31;

// Level and Descriptor are declared once for the whole header, since the host fills them in.
std::string scoped_code(const KernelText& text, const std::vector<std::string>& roots,
                        const std::string& scope) {
  std::vector<Definition> definitions = specialised(text, roots);
  std::erase_if(definitions,
                [](const Definition& d) { return d.name == "Level" || d.name == "Descriptor"; });
  return renamed(in_scope(definitions, scope, text.parameter_names),
                 {{"Level", "textune_level"}, {"Descriptor", "textune_descriptor"}});
}

KernelSource scoped_kernel(const KernelText& text, const std::string& entry,
                           const std::string& label) {
  KernelSource kernel = finish_kernel(text, entry, label);
  kernel.text = scoped_code(text, {entry}, kernel.scopes[0]);
  return kernel;
}

std::vector<StoragePlan> plans_for(const Tuned& tuned) {
  std::vector<StoragePlan> plans;
  for (std::size_t i = 0; i < tuned.problem.inputs.size(); ++i) {
    plans.push_back(plan_storage(tuned.problem, i, tuned.variant.methods[i], tuned.target,
                                 access_of(tuned.problem)));
  }
  return plans;
}

// `suffix` tells this variant's scopes from the others'.
void write_code(EmittedVariant& variant, const Emission& emission, const std::string& suffix) {
  Problem problem = variant.tuned.problem;
  problem.fixed_sizes = false;
  const std::int64_t most_units = variant.wide_index ? past_32_bits : 0;
  variant.code.clear();
  variant.scopes.clear();
  for (std::size_t i = 0; i < variant.plans.size(); ++i) {
    const std::string& scope =
        variant.scopes.emplace_back(emission.scope_of(problem.inputs[i]) + suffix);
    StoragePlan plan = variant.plans[i];
    std::vector<std::string> roots = sampling_calls();
    if (!problem.kernel) {
      const KernelText text =
          pattern_text(problem, variant.tuned.variant, plan, {}, emission.language, most_units);
      if (plan.method.fetch != Fetch::tile) {
        roots.emplace_back("pattern_kernel");
        variant.code += scoped_code(text, roots, scope);
        variant.kernel = scoped(scope, "pattern_kernel");
        continue;
      }
      // A tile doesn't fit behind a sampling call: it comes as the kernel, and the calls use loads.
      variant.code += scoped_code(text, {"pattern_kernel"}, scope + "_tiled");
      variant.kernel = scoped(scope + "_tiled", "pattern_kernel");
      plan.method.fetch = Fetch::load;
    }
    variant.code += scoped_code(
        sampler_text(problem.inputs[i], plan, emission.language, false, most_units), roots, scope);
  }
}

// Plain loads of one channel at a time, with 64-bit indices: legal at any size and alignment.
EmittedVariant fallback_variant(Tuned tuned) {
  tuned.variant = complete_variant(tuned.problem, {}, tuned.target);
  tuned.variant.methods.assign(tuned.problem.inputs.size(), {});
  EmittedVariant variant{.tuned = tuned, .plans = plans_for(tuned), .wide_index = true};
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

}  // namespace

Input with_built_levels(Input input) {
  if (input.image.levels > 1) input.image.levels = std::max(input.image.levels, 3);
  input.data.clear();
  return input;
}

std::vector<KernelSource> Emission::setup_kernels(const std::vector<SetupStep>& steps) const {
  std::vector<KernelSource> kernels;
  for (std::size_t k = 0; k < steps.size() && k < 2; ++k)
    kernels.push_back(scoped_kernel(steps[k].text, steps[k].entry, name));
  return kernels;
}

Emission plan_emission(const std::vector<Tuned>& results, Backend language,
                       const std::string& name) {
  Emission emission{.language = language, .name = name, .results = results};
  for (const Tuned& tuned : results) {
    EmittedVariant variant{.tuned = tuned, .plans = plans_for(tuned)};
    variant.wide_index = indexes_past_32_bits(variant);
    write_code(variant, emission, "");
    const auto same = std::ranges::find_if(
        emission.variants, [&](const auto& other) { return is_same_variant(variant, other); });
    emission.variant_of.push_back(static_cast<int>(same - emission.variants.begin()));
    // Constant memory belongs to the general kernel's scope, which a second kernel would not share.
    const bool fixes =
        tuned.problem.fixed_sizes && !tuned.problem.kernel &&
        !(emission.is_cuda() && tuned.variant.methods[0].storage == Storage::constant);
    emission.fixed_kernels.push_back(
        fixes ? scoped_kernel(pattern_text(tuned.problem, tuned.variant, variant.plans[0],
                                           tuned.model, language),
                              "pattern_kernel", name + "_fixed")
              : KernelSource{});
    if (same == emission.variants.end()) emission.variants.push_back(std::move(variant));
  }
  emission.variants.push_back(fallback_variant(results[0]));
  // CUDA compiles every variant, and OpenCL only the one that is chosen.
  for (std::size_t k = 0; k < emission.variants.size(); ++k) {
    write_code(emission.variants[k], emission, emission.is_cuda() ? std::to_string(k) : "");
  }
  return emission;
}

}  // namespace textune
