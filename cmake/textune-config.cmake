# What find_package(textune) gives: the program as textune::textune, and textune_emit_header.
include(${CMAKE_CURRENT_LIST_DIR}/textune-targets.cmake)

# textune_emit_header(<target> RESULTS <file> LANG cuda|opencl HEADER <name> [OPTIONS <flag>...])
#
# Runs `textune emit` before <target> is built, and again whenever the results change. The target's
# sources include the header by <name>. No GPU is needed.
function(textune_emit_header target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RESULTS;LANG;HEADER" "OPTIONS")
  if(NOT arg_RESULTS OR NOT arg_LANG OR NOT arg_HEADER OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: textune_emit_header(<target> RESULTS <file> LANG cuda|opencl "
                        "HEADER <name> [OPTIONS <flag>...])")
  endif()
  get_filename_component(results "${arg_RESULTS}" ABSOLUTE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/textune/${target}")
  get_filename_component(header_folder "${folder}/${arg_HEADER}" DIRECTORY)
  file(MAKE_DIRECTORY "${header_folder}")
  # For a CUDA kernel that is taken as written, a closing header lies beside it.
  get_filename_component(stem "${arg_HEADER}" NAME_WLE)
  get_filename_component(extension "${arg_HEADER}" LAST_EXT)
  set_property(DIRECTORY APPEND PROPERTY ADDITIONAL_CLEAN_FILES "${header_folder}/${stem}_end${extension}")
  add_custom_command(OUTPUT "${folder}/${arg_HEADER}" VERBATIM
    COMMAND textune::textune emit "${results}" --lang ${arg_LANG} -o "${folder}/${arg_HEADER}"
            ${arg_OPTIONS}
    DEPENDS "${results}" textune::textune)
  target_sources(${target} PRIVATE "${folder}/${arg_HEADER}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
