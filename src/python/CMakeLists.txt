# A checkout's module is for its .venv, and pip names the Python that a wheel is for.
if(NOT SKBUILD AND NOT Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python module needs Python's headers and nanobind: run scripts/setup, or "
                      "configure with -DTEXTUNE_BUILD_PYTHON=OFF")
endif()

nanobind_add_module(textune-python STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE module.cpp)
target_link_libraries(textune-python PRIVATE textune_run)
# The back ends define OpenCL's functions, which must not mix with those of another module's loader.
target_link_options(textune-python PRIVATE LINKER:--exclude-libs,ALL)
# Like the program in bin, the module finds compilers from the folder above its own.
set_target_properties(textune-python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# nanobind's own sources are neither ours to lint nor made for one translation unit.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets textune-python)
set_target_properties(${targets} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
