#include "backends/vulkan/backend.hpp"

#include <fmt/format.h>

#include "backends/vulkan/vulkan_device.hpp"

namespace textune::vulkan {

const Dialect dialect{
    .name = "vulkan",
    .source_extension = ".slang",
    // Each `__constant__` array becomes a uniform buffer; see slang_source.hpp.
    .has_constant_symbols = true,
    .takes_option = [](std::string_view /*option*/) { return false; },
    .declare_constant =
        [](std::string_view type, std::string_view name, std::int64_t count) {
          return fmt::format("__constant__ {} {}[{}];\n", type, name, count);
        },
    .adapt_user_kernel = [](std::string& /*text*/, const std::string& /*entry_name*/,
                            Defines& /*defines*/) { return std::string("TEXTUNE_WRAPPER"); },
};

const Backend backend{
    .dialect = dialect,
    .survey = survey,
    .open = [](int index, Probes /*probes*/) { return make_device(probed_device(index)); },
    .bounds_gpu_caches = true,
    .probed = [](int index, Probes /*probes*/) { return probed_device(index).info; },
};

}  // namespace textune::vulkan
