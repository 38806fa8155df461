textune_tests(data textune_io)
