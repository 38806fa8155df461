textune_library(measure
  PUBLIC textune_codegen textune_device textune_io textune_tuner
  PRIVATE Threads::Threads)
