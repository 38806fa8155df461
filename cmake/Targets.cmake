add_library(textune_settings INTERFACE)
target_include_directories(textune_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(textune_settings INTERFACE TEXTUNE_VERSION="${PROJECT_VERSION}")
target_compile_options(textune_settings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${TEXTUNE_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(textune_settings INTERFACE fmt::fmt)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes the sources that a unit includes for headers.
  target_compile_options(textune_settings INTERFACE -Wno-subobject-linkage)
endif()

# The current folder as the library textune_NAME. HOT code is optimised in every build type.
function(textune_library name)
  cmake_parse_arguments(arg "HOT" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(NOT sources)
    add_library(textune_${name} INTERFACE)
    target_link_libraries(textune_${name} INTERFACE textune_settings ${arg_PUBLIC})
    return()
  endif()
  add_library(textune_${name} STATIC ${sources})
  target_link_libraries(textune_${name} PUBLIC textune_settings ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_HOT)
    target_compile_options(textune_${name} PRIVATE -O2)
  endif()
endfunction()

# A back end keeps its own kernel files in a folder that mirrors kernels/.
file(GLOB TEXTUNE_KERNEL_FOLDERS ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/src/backends/*/kernels)

# Compiles the text files that match the globs into `target`, as
#   const std::map<std::string, std::string_view>& textune::FUNCTION();
# keyed by their paths within whichever of `folders` holds them.
function(textune_embed target function folders)
  set(files "")
  set(names "")
  foreach(folder IN LISTS folders)
    list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE globs)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${folder} ${globs})
    list(APPEND names ${found})
    list(TRANSFORM found PREPEND ${folder}/)
    list(APPEND files ${found})
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${output} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DNAMES=${names}" "-DFILES=${files}"
            -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  # A target of its own: in `target`, it would hold up compiling until all its libraries were built.
  add_library(embedded_${function} OBJECT ${output})
  set_target_properties(embedded_${function} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:embedded_${function}>)
endfunction()
