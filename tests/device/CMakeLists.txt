textune_tests(device textune_device)
textune_embed(device-tests backend_test_kernels ${CMAKE_CURRENT_SOURCE_DIR} "*.h")
