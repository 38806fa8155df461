textune_library(measure
  PUBLIC textune_codegen textune_device textune_io textune_tuner
  PRIVATE Threads::Threads)
textune_embed(textune_measure yardstick_files ${PROJECT_SOURCE_DIR}/kernels/yardsticks *.h)
