textune_library(source PUBLIC textune_data)
