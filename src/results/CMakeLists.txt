textune_library(results HOT PUBLIC textune_spec)
