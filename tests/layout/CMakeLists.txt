find_package(rapidcheck REQUIRED)
textune_tests(layout textune_model rapidcheck)
