textune_tests(tuner textune_tuner)
