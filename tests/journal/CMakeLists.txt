textune_tests(journal textune_run)
