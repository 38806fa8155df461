textune_library(compare PUBLIC textune_io textune_tuner)
