# Replacements for libcuda, NVRTC, nvcc and NVML, in build/stand-in. They are never installed.
set(folder ${PROJECT_BINARY_DIR}/stand-in)
add_custom_target(stand-in)

function(stand_in_library name version)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(stand_in_${name} SHARED ${sources})
  target_link_libraries(stand_in_${name} PRIVATE textune_settings cuda_headers ${CMAKE_DL_LIBS})
  target_include_directories(stand_in_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_options(stand_in_${name} PRIVATE LINKER:-Bsymbolic)
  target_compile_options(stand_in_${name} PRIVATE -O0)
  set_target_properties(stand_in_${name} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${folder})
  add_dependencies(stand-in stand_in_${name})
endfunction()

stand_in_library(cuda 1 driver/*.cpp)
target_link_libraries(stand_in_cuda PRIVATE textune_reference)

stand_in_library(nvidia-ml 1 nvml.cpp)
stand_in_library(nvidia-ml-535 1 nvml.cpp)
target_compile_definitions(stand_in_nvidia-ml-535 PRIVATE EARLY_535)
stand_in_library(nvtx-recorder 1 nvtx_recorder.cpp)

add_library(stand_in_compiler STATIC
  nvrtc/host_compiler.cpp nvrtc/module_build.cpp nvrtc/rewrite.cpp nvrtc/source_text.cpp)
target_link_libraries(stand_in_compiler PUBLIC textune_settings)
target_include_directories(stand_in_compiler PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(stand_in_compiler PRIVATE STAND_IN_COMPILER="${CMAKE_CXX_COMPILER}"
  STAND_IN_CUDA_INCLUDE_DIR="${TEXTUNE_CUDA_INCLUDE_DIR}")
target_compile_options(stand_in_compiler PUBLIC -O0)
textune_embed(stand_in_compiler stand_in_shim_files ${CMAKE_CURRENT_SOURCE_DIR}/shim "*.h")
textune_embed(stand_in_compiler stand_in_toolkit_files
  ${PROJECT_SOURCE_DIR}/src/backends/cuda/kernels/device/nvrtc cooperative_groups.h cuda_fp16.h)

stand_in_library(nvrtc 13 nvrtc/nvrtc.cpp)
target_link_libraries(stand_in_nvrtc PRIVATE stand_in_compiler)

# The runtime's headers need these, which NVIDIA's wheels keep in a package of their own.
if(EXISTS ${TEXTUNE_CUDA_INCLUDE_DIR}/crt/host_defines.h)
  stand_in_library(cudart 0 runtime/*calls.cpp)
  target_link_libraries(stand_in_cudart PRIVATE stand_in_cuda textune_model)
  add_executable(stand-in-nvcc runtime/nvcc.cpp)
  add_executable(stand_in_module_nvcc nvrtc/nvcc.cpp)
  set_target_properties(stand_in_module_nvcc PROPERTIES OUTPUT_NAME nvcc)
  foreach(program stand-in-nvcc stand_in_module_nvcc)
    target_link_libraries(${program} PRIVATE stand_in_compiler)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
    add_dependencies(stand-in ${program})
  endforeach()
endif()

# For a test program that calls use_stand_in().
add_library(textune_stand_in INTERFACE)
target_compile_definitions(textune_stand_in INTERFACE STAND_IN_FOLDER="${folder}")
target_link_libraries(textune_stand_in INTERFACE ${CMAKE_DL_LIBS})
add_dependencies(textune_stand_in stand-in)
