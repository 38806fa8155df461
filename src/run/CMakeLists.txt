textune_library(run PUBLIC textune_measure textune_compare PRIVATE Threads::Threads)
