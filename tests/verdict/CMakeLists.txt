textune_tests(verdict textune_run)
