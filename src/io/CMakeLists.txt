find_package(TIFF REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
textune_library(io PUBLIC textune_space textune_tuner nlohmann_json::nlohmann_json PRIVATE TIFF::TIFF PNG::PNG JPEG::JPEG)
if(NOT CMAKE_UNITY_BUILD)  # A file with options of its own would be left out of the unit.
  file(GLOB_RECURSE hot_loops CONFIGURE_DEPENDS data/*.cpp results_*.cpp json_tape.cpp)
  set_source_files_properties(${hot_loops} PROPERTIES COMPILE_OPTIONS -O2)
endif()
textune_embed(textune_io suite_files ${PROJECT_SOURCE_DIR}/bench/suites *.json)

# glibc has iconv built in, but where GNU libiconv is installed, as in conda, its header comes first.
find_library(TEXTUNE_ICONV_LIBRARY iconv)
if(TEXTUNE_ICONV_LIBRARY)
  target_link_libraries(textune_io PRIVATE ${TEXTUNE_ICONV_LIBRARY})
endif()
