find_library(TEXTUNE_VULKAN_LOADER libvulkan.so.1 REQUIRED)
add_library(faulty-vulkan SHARED loader.cpp)
target_link_libraries(faulty-vulkan PRIVATE textune_settings backend_headers ${CMAKE_DL_LIBS})
target_compile_definitions(faulty-vulkan PRIVATE REAL_LOADER="${TEXTUNE_VULKAN_LOADER}")
set_target_properties(faulty-vulkan PROPERTIES
  OUTPUT_NAME vulkan SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty-vulkan)
