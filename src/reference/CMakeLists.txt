textune_library(reference HOT PUBLIC textune_model)
