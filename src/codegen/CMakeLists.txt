textune_library(codegen PUBLIC textune_space textune_reference)
textune_embed(textune_codegen kernel_files ${PROJECT_SOURCE_DIR}/kernels
  prelude/* sampling/* patterns/* entry/* setup/* emit/*)
