#include "setup/kernel_call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "space/argument_layout.hpp"
#include "space/kernel_launch.hpp"

namespace textune {
namespace {

template <class T>
void append_bytes(Bytes& bytes, const T& value) {
  std::ranges::copy(std::as_bytes(std::span(&value, 1)), std::back_inserter(bytes));
}

class CallBuilder {
 public:
  CallBuilder(Device& device, const KernelSource& kernel, const Problem& problem,
              const Variant& variant, const KernelBindings& bindings)
      : device_(device),
        kernel_(kernel),
        problem_(problem),
        variant_(variant),
        bindings_(bindings),
        as_written_(problem.has_kernel_as_written()),
        has_views_(as_written_ && !variant.is_untouched() && device.dialect().has_handles) {
    for (const StagedInput* input : bindings.inputs) plans_.push_back(input->plan());
    rules_.pads_vectors = device.dialect().pads_vectors;
    if (has_views_)
      rules_.texture_bytes =
          redirected_texture_bytes(most_planes(plans_), !bindings.shakes.empty());
  }

  KernelCall finish() && {
    const std::vector<KernelArgument>& arguments = problem_.kernel.value().arguments;
    // A kernel with SOURCE parameters has those first, and its constants last.
    const auto comes_last = [&](const KernelArgument& argument) {
      return !as_written_ && argument.kind == ArgumentKind::constant;
    };
    if (!as_written_) add_inputs();
    for (const bool last : {false, true}) {
      for (const KernelArgument& argument : arguments) {
        if (comes_last(argument) == last) call_.launch.arguments.push_back(value_of(argument));
      }
    }
    if (has_views_) {
      add_constant_texels();
    } else if (as_written_ && !variant_.is_untouched()) {
      add_inputs();
    }
    return std::move(call_);
  }

 private:
  [[nodiscard]] std::vector<Argument> arguments_of(std::size_t input) const {
    return bindings_.inputs[input]->arguments(kernel_.scopes[input]);
  }

  void add_inputs() {
    for (std::size_t i = 0; i < bindings_.inputs.size(); ++i) {
      std::ranges::move(arguments_of(i), std::back_inserter(call_.launch.arguments));
      if (!bindings_.shakes.empty())
        call_.launch.arguments.push_back(by_value(bindings_.shakes[i]));
    }
  }

  void add_constant_texels() {
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      if (!is_constant_symbol(plans_[i], device_.dialect())) continue;
      auto texels = std::get<ConstantArgument>(arguments_of(i).back());
      texels.symbol = kernel_.scopes[i] + "::constant_memory";
      call_.launch.arguments.emplace_back(texels);
    }
  }

  [[nodiscard]] const Texture* own_texture(const KernelArgument& argument) const {
    return std::get<const Texture*>(arguments_of(problem_.input_of(argument)).back());
  }

  Argument value_of(const KernelArgument& argument) {
    const Buffer* unused = nullptr;
    switch (argument.kind) {
      case ArgumentKind::scalar:
        return packed(argument);
      case ArgumentKind::texture:
        if (has_views_) return packed(argument);
        return variant_.is_untouched() ? Argument(ImageArgument{own_texture(argument)}) : unused;
      case ArgumentKind::sampler:
        return variant_.is_untouched() ? Argument(SamplerArgument{own_texture(argument)}) : unused;
      case ArgumentKind::surface:
        return ImageArgument{bindings_.memory_of(argument).surface};
      case ArgumentKind::local:
        return LocalArgument{local_bytes(argument, problem_, variant_)};
      case ArgumentKind::constant:
        return constant_of(argument);
      default:
        return bindings_.memory_of(argument).buffer;
    }
  }

  ConstantArgument constant_of(const KernelArgument& argument) {
    if (!argument.is_struct()) {
      const ArgumentMemory memory = bindings_.memory_of(argument);
      return {argument.name, memory.buffer, memory.size_bytes};
    }
    const Bytes bytes = packed(argument);
    const Buffer* buffer = bindings_.place_struct
                               ? bindings_.place_struct(argument, bytes)
                               : call_.constants.emplace_back(upload(device_, bytes)).get();
    return {argument.name, buffer, std::ssize(bytes)};
  }

  Bytes packed(const KernelArgument& argument) {
    const ArgumentLayout layout = layout_of(argument, rules_);
    Bytes bytes(layout.size_bytes);
    for (const auto& [leaf, offset, step] : layout.leaves) {
      const Bytes part =
          leaf->kind == ArgumentKind::scalar ? numbers_of(*leaf, step) : handle_of(*leaf);
      std::ranges::copy(part, bytes.begin() + offset);
    }
    return bytes;
  }

  [[nodiscard]] Bytes numbers_of(const KernelArgument& argument, std::int64_t element_bytes) const {
    const Format channel{argument.format.scalar};
    const std::size_t channels = argument.format.channels;
    Bytes bytes(argument.value.size() / channels * element_bytes);
    for (std::size_t i = 0; i < argument.value.size(); ++i) {
      const double value = evaluate_for_launch(argument.value[i], problem_, &variant_);
      std::byte* place = &bytes[i / channels * element_bytes + i % channels * block_bytes(channel)];
      if (argument.is_long) {
        const std::int64_t whole = std::llround(value);
        std::memcpy(place, &whole, sizeof whole);
      } else {
        encode(channel, {value}, place);
      }
    }
    return bytes;
  }

  Bytes handle_of(const KernelArgument& argument) {
    if (argument.kind == ArgumentKind::texture && has_views_)
      return redirected_texture(problem_.input_of(argument));
    Bytes bytes;
    if (argument.kind == ArgumentKind::texture) {
      append_bytes(bytes, device_.handle_of(*own_texture(argument)));
    } else {
      const ArgumentMemory memory = bindings_.memory_of(argument);
      append_bytes(bytes, memory.surface != nullptr ? device_.handle_of(*memory.surface)
                                                    : device_.handle_of(*memory.buffer));
    }
    return bytes;
  }

  /// The bytes of a `textune_texture`, whose view holds one binding.
  Bytes redirected_texture(std::size_t input) {
    using Kind = SourceParameter::Kind;
    const std::vector<Argument> given = arguments_of(input);
    const auto parameters =
        source_parameters(problem_.inputs[input], plans_[input], device_.dialect());
    std::vector<std::uint64_t> handles(3 + most_planes(plans_));
    std::size_t next_plane = 3;
    for (std::size_t i = 1; i < parameters.size(); ++i) {
      const Kind kind = parameters[i].kind;
      if (kind == Kind::texture) {
        handles[next_plane++] = device_.handle_of(*std::get<const Texture*>(given[i]));
      } else {
        const int slot = kind == Kind::memory ? 0 : kind == Kind::upper_levels ? 1 : 2;
        handles[slot] = device_.handle_of(*std::get<const Buffer*>(given[i]));
      }
    }
    Bytes bytes;
    append_bytes(bytes, first_input_handle + input);
    std::ranges::copy(std::get<Bytes>(given[0]), std::back_inserter(bytes));
    for (const std::uint64_t handle : handles) append_bytes(bytes, handle);
    if (!bindings_.shakes.empty()) append_bytes(bytes, bindings_.shakes[input]);
    return bytes;
  }

  Device& device_;
  const KernelSource& kernel_;
  const Problem& problem_;
  const Variant& variant_;
  const KernelBindings& bindings_;
  bool as_written_;
  bool has_views_;  ///< Each texture argument carries its input's whole binding.
  std::vector<StoragePlan> plans_;
  LayoutRules rules_;
  KernelCall call_;
};

}  // namespace

int most_planes(std::span<const StoragePlan> plans) {
  int planes = 1;
  for (const StoragePlan& plan : plans)
    planes = std::max(planes, plan.texture ? plan.texel.pieces : 0);
  return planes;
}

std::int64_t redirected_texture_bytes(int planes, bool shaken) {
  const std::int64_t handles = 1 + 3 + planes;
  return 8 * handles + std::int64_t{sizeof(host::Descriptor)} +
         (shaken ? std::int64_t{sizeof(Shake)} : 0);
}

KernelCall kernel_call(Device& device, KernelPool& kernels, const KernelSource& kernel,
                       const Problem& problem, const Variant& variant,
                       const KernelBindings& bindings) {
  const std::int64_t shared_bytes = dynamic_shared_bytes(problem, variant);
  if (shared_bytes > 0 && !device.dialect().has_dynamic_shared)
    refuse_call("kernel.shared_bytes is CUDA's; in OpenCL, give an argument of kind local");
  const Program& program = kernels.program_of(kernel);
  KernelCall call = CallBuilder(device, kernel, problem, variant, bindings).finish();
  call.launch.program = &program;
  call.launch.entry = kernels.symbol_of(kernel);
  call.launch.grid = kernel_grid(problem, variant);
  call.launch.block = variant.block;
  call.launch.shared_bytes = shared_bytes;
  return call;
}

ArrayShape surface_shape(const Problem& problem, const KernelArgument& argument) {
  const Extent box = surface_box(problem, argument);
  const std::size_t sides = !argument.extent.empty() ? argument.extent.size() : box[2] > 1 ? 3 : 2;
  constexpr std::array plain{ImageType::d1, ImageType::d2, ImageType::d3};
  const ImageType type = !argument.layered ? plain[sides - 1]
                         : sides == 2      ? ImageType::d1_array
                                           : ImageType::d2_array;
  return {.type = type, .box = box, .format = argument.format, .surface = true};
}

}  // namespace textune
