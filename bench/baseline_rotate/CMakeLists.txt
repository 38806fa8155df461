add_executable(textune-baseline-rotate main.cpp)
target_link_libraries(textune-baseline-rotate PRIVATE textune_measure)
textune_embed(textune-baseline-rotate baseline_files ${CMAKE_CURRENT_SOURCE_DIR} *.cl *.cuh)
