find_package(simdjson REQUIRED)
textune_library(results HOT PUBLIC textune_spec PRIVATE simdjson::simdjson)
