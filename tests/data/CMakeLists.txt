textune_tests(data textune_results)
