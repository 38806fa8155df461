textune_library(emit PUBLIC textune_setup)
