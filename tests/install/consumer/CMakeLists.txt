# cmake -S . -B build -DCMAKE_PREFIX_PATH=<textune's prefix> -DRESULTS=<a 2D f32 tune's results>
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(OpenCL REQUIRED)
find_package(textune 0.1 REQUIRED)

add_executable(consumer main.cpp)
target_compile_definitions(consumer PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(consumer PRIVATE OpenCL::OpenCL)
textune_emit_header(consumer RESULTS ${RESULTS} LANG opencl HEADER tuned.h OPTIONS --name winner)
