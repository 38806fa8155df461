find_package(GTest REQUIRED)

# The current folder's *.cpp as the GoogleTest program NAME-tests, linked with the other arguments.
function(textune_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE textune_settings GTest::gmock GTest::gtest_main ${ARGN})
  target_include_directories(${name}-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name}-tests PRIVATE -O0)  # Tests cost more to optimise than to run.
  add_test(NAME ${name} COMMAND ${name}-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

include(vulkan_tests.cmake)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
