add_executable(textune-search-score main.cpp derived_spaces.cpp)
target_link_libraries(textune-search-score PRIVATE textune_data)
