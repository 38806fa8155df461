textune_library(spec PUBLIC textune_source)
textune_embed(textune_spec suite_files ${PROJECT_SOURCE_DIR}/bench/suites *.json)
