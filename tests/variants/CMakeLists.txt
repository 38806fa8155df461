find_package(rapidcheck REQUIRED)
textune_tests(variants textune_run textune_stand_in rapidcheck)

set_tests_properties(variants PROPERTIES ENVIRONMENT GTEST_FILTER=AxisPairs*)

# PoCL takes seconds to compile some of these kernels.
add_test(NAME variants-on-default-device COMMAND variants-tests --gtest_filter=OnDevice*)
set_tests_properties(variants-on-default-device PROPERTIES ENVIRONMENT TEXTUNE_TEST_CASES=2)

add_test(NAME variants-on-stand-in COMMAND variants-tests --gtest_filter=OnDevice*)
set_tests_properties(variants-on-stand-in PROPERTIES ENVIRONMENT TEXTUNE_TEST_DEVICE=stand-in)

textune_vulkan_tests(variants variants-tests --gtest_filter=OnDevice*)

find_program(OCLGRIND oclgrind)
if(OCLGRIND)
  # It can't run the intrinsic that an inlined `restrict` parameter leaves behind.
  add_test(NAME variants-under-oclgrind
    COMMAND ${OCLGRIND} --build-options -Drestrict= $<TARGET_FILE:variants-tests> --gtest_filter=OnDevice*)
  # It loads ahead of ASan, and deletes its own images as a base class.
  set(asan "ASAN_OPTIONS=verify_asan_link_order=0:new_delete_type_mismatch=0")
  # Some rows take it many minutes, so its slice is always the same.
  # Oclgrind reports a bad access on standard error, and still exits with 0.
  set_tests_properties(variants-under-oclgrind PROPERTIES
    ENVIRONMENT "TEXTUNE_TEST_DEVICE=opencl:0;TEXTUNE_TEST_CASES=2;TEXTUNE_TEST_SLICE=1/32;TEXTUNE_TEST_SEED=2;${asan}"
    FAIL_REGULAR_EXPRESSION "Invalid (read|write|memory)|unaligned|Uninitialized|divergence|FATAL")
endif()

get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY
  ENVIRONMENT TEXTUNE_TEST_ROWS_FILE=${CMAKE_CURRENT_BINARY_DIR}/covering-rows.json)
list(REMOVE_ITEM tests variants)
set_tests_properties(variants PROPERTIES FIXTURES_SETUP covering_rows)
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED covering_rows)
