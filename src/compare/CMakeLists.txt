find_path(TEXTUNE_BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
textune_library(compare HOT PUBLIC textune_results)
target_include_directories(textune_compare SYSTEM PRIVATE ${TEXTUNE_BOOST_MATH_INCLUDE_DIR})
