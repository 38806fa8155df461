# Conda's compiler links conda's libraries, so their headers must not come from the system.
set(conda_prefix "$ENV{CONDA_PREFIX}")
cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" compiler_is_condas)
if(conda_prefix AND compiler_is_condas)
  list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
endif()

find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Headers only: the driver and NVRTC are loaded at run time. They come from a toolkit, a conda
# environment, or NVIDIA's wheels in .venv or in pip's build environment.
file(GLOB wheel_folders ${PROJECT_SOURCE_DIR}/.venv/lib/python3*/site-packages/nvidia/cu13)
find_path(TEXTUNE_CUDA_INCLUDE_DIR nvrtc.h
  HINTS ENV CUDA_HOME ENV CUDA_PATH ENV CONDA_PREFIX /usr/local/cuda ${wheel_folders}
  PATH_SUFFIXES include nvidia/cu13/include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(NOT TEXTUNE_CUDA_INCLUDE_DIR)
  message(FATAL_ERROR "No CUDA headers: set CUDA_HOME to a toolkit, or run scripts/setup")
endif()
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${TEXTUNE_CUDA_INCLUDE_DIR})
