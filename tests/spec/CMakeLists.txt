find_package(rapidcheck REQUIRED)
textune_tests(spec textune_results rapidcheck)
