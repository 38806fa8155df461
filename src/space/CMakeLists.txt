find_library(MUPARSER_LIBRARY muparser REQUIRED)
textune_library(space PUBLIC textune_model PRIVATE ${MUPARSER_LIBRARY})
