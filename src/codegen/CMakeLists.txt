textune_library(codegen PUBLIC textune_data textune_reference)
textune_embed(textune_codegen embedded_kernels ${PROJECT_SOURCE_DIR}/kernels
  prelude/* sampling/* patterns/* entry/* setup/* emit/* user/*)
