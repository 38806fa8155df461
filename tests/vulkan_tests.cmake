# The Vulkan drivers that scripts/setup installs, each with the environment that validates it. Where
# there is conda's lavapipe it is vulkan:0, under conda's validation layer, which is as new.
set(validating VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
set(under_system_layer ${validating}
  VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
set(vulkan_drivers system)
set(vulkan_system TEXTUNE_TEST_DEVICE=vulkan:0 ${under_system_layer})

set(conda ${PROJECT_SOURCE_DIR}/.venv/conda)
set(manifest ${conda}/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json)
if(EXISTS ${manifest})
  # The manifest names its library without a folder, which would find the system's.
  file(READ ${manifest} text)
  string(REPLACE "\"libVkLayer" "\"${conda}/lib/libVkLayer" text "${text}")
  file(WRITE ${PROJECT_BINARY_DIR}/validation-layer/validation.json "${text}")
  set(vulkan_drivers conda system)
  set(vulkan_conda TEXTUNE_TEST_DEVICE=vulkan:0 ${validating}
    VK_LAYER_PATH=${PROJECT_BINARY_DIR}/validation-layer VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true)
  set(vulkan_system TEXTUNE_TEST_DEVICE=vulkan:1 ${under_system_layer})
endif()

# Adds the test NAME-on-DRIVER-vulkan for each driver. Any message of the validation layer fails it.
function(textune_vulkan_tests name)
  foreach(driver IN LISTS vulkan_drivers)
    add_test(NAME ${name}-on-${driver}-vulkan COMMAND ${ARGN})
    set_tests_properties(${name}-on-${driver}-vulkan PROPERTIES
      ENVIRONMENT "${vulkan_${driver}}" FAIL_REGULAR_EXPRESSION "Vulkan validation|VUID-|SYNC-HAZARD")
  endforeach()
endfunction()
