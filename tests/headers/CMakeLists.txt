# Two types of one name break the one-definition rule, and a linker doesn't notice. A source that
# includes every header makes that a compiler error.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.hpp ${PROJECT_SOURCE_DIR}/tuner/*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT every_header.cpp CONTENT "${includes}")
add_library(every_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp)
target_link_libraries(every_header PRIVATE textune_run backend_headers Eigen3::Eigen)
target_compile_options(every_header PRIVATE -O0)
set_target_properties(every_header PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
