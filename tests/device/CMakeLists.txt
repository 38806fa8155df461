textune_tests(device textune_backends)
textune_embed(device-tests backend_test_kernels ${CMAKE_CURRENT_SOURCE_DIR} "*.h")
add_dependencies(device-tests stand-in)

set(stand_in ${PROJECT_BINARY_DIR}/stand-in)
add_test(NAME device-on-stand-in COMMAND device-tests --gtest_filter=BackEnd*)
add_test(NAME device-on-oldest-stand-in COMMAND device-tests --gtest_filter=BackEnd*)
set_tests_properties(device-on-stand-in device-on-oldest-stand-in PROPERTIES
  ENVIRONMENT "TEXTUNE_TEST_DEVICE=cuda:0;TEXTUNE_NVRTC=${stand_in}"
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${stand_in})
set_property(TEST device-on-oldest-stand-in APPEND PROPERTY
  ENVIRONMENT STAND_IN_ARCH=sm_61 STAND_IN_DRIVER=12.0 STAND_IN_NVRTC=12.0)

textune_vulkan_tests(device device-tests --gtest_filter=BackEnd*)

# With its barriers dropped the suite must draw a complaint, or the layer is not at work.
add_dependencies(device-tests faulty-vulkan)
textune_vulkan_tests(hazard device-tests --gtest_filter=BackEnd.FillsCopies*)
foreach(driver IN LISTS vulkan_drivers)
  set_tests_properties(hazard-on-${driver}-vulkan PROPERTIES
    FAIL_REGULAR_EXPRESSION "" PASS_REGULAR_EXPRESSION "Vulkan validation.*(HAZARD|hazard)"
    ENVIRONMENT "${vulkan_${driver}};FAULTY_VULKAN=drop_barriers"
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/faulty-vulkan)
endforeach()
