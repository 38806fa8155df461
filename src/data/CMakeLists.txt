find_package(TIFF REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
find_library(TEXTUNE_ZSTD_LIBRARY zstd REQUIRED)
textune_library(data HOT
  PUBLIC textune_space textune_tuner nlohmann_json::nlohmann_json
  PRIVATE TIFF::TIFF PNG::PNG JPEG::JPEG ZLIB::ZLIB ${TEXTUNE_ZSTD_LIBRARY} ${CMAKE_DL_LIBS})
# glibc has iconv built in, but where GNU libiconv is installed, as in conda, its header comes first.
find_library(TEXTUNE_ICONV_LIBRARY iconv)
if(TEXTUNE_ICONV_LIBRARY)
  target_link_libraries(textune_data PRIVATE ${TEXTUNE_ICONV_LIBRARY})
endif()
