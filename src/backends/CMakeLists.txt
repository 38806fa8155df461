# Headers only: the OpenCL and Vulkan loaders are opened at run time, like the CUDA driver.
find_path(TEXTUNE_OPENCL_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(TEXTUNE_VULKAN_INCLUDE_DIR vulkan/vulkan_raii.hpp REQUIRED)
add_library(backend_headers INTERFACE)
target_include_directories(backend_headers SYSTEM INTERFACE
  ${TEXTUNE_OPENCL_INCLUDE_DIR} ${TEXTUNE_VULKAN_INCLUDE_DIR})
target_link_libraries(backend_headers INTERFACE cuda_headers)

textune_library(backends PUBLIC textune_emit
  PRIVATE backend_headers nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
textune_embed(textune_backends device_kernel_files "${TEXTUNE_KERNEL_FOLDERS}"
  "device/*" "probes/*.cl" "probes/*.slang")

# Vulkan's C++ bindings take long to parse, so their users make a translation unit of their own.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP others)
list(FILTER sources INCLUDE REGEX "/backends/vulkan/")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP vulkan)
set_target_properties(textune_backends PROPERTIES UNITY_BUILD_MODE GROUP)
