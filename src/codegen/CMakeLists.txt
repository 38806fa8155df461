textune_library(codegen PUBLIC textune_source textune_reference)
textune_embed(textune_codegen embedded_kernels "${TEXTUNE_KERNEL_FOLDERS}"
  prelude/* formats/* sampling/* patterns/* entry/* setup/* host/* emit/* user/*)
