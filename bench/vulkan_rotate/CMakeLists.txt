find_program(GLSLANG glslangValidator)
if(NOT GLSLANG)
  return()
endif()
set(shaders "")
foreach(way IN ITEMS loads texture)
  add_custom_command(OUTPUT ${way}.spv DEPENDS rotate.comp VERBATIM
    COMMAND ${GLSLANG} --quiet -V -DBY_${way} ${CMAKE_CURRENT_SOURCE_DIR}/rotate.comp -o ${way}.spv)
  list(APPEND shaders ${way}.spv)
endforeach()
add_executable(textune-vulkan-rotate main.cpp ${shaders})
target_link_libraries(textune-vulkan-rotate PRIVATE textune_measure backend_headers)
target_compile_definitions(textune-vulkan-rotate PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(textune-vulkan-rotate PRIVATE -O0)  # Only the device's time counts.
