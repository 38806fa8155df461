add_executable(textune-hand-written main.cpp)
target_link_libraries(textune-hand-written PRIVATE textune_run)
textune_embed(textune-hand-written hand_written_files ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
