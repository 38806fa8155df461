textune_library(model HOT)
