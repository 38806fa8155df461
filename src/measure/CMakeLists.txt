textune_library(measure
  PUBLIC textune_backends textune_results
  PRIVATE Threads::Threads)
textune_embed(textune_measure yardstick_files ${PROJECT_SOURCE_DIR}/kernels/yardsticks *.h)
