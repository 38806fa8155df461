textune_tests(timing textune_measure)
