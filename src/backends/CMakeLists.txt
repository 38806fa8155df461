# Headers only: the ICD loader is opened at run time, like the CUDA driver.
find_path(TEXTUNE_OPENCL_INCLUDE_DIR CL/opencl.hpp REQUIRED)

textune_library(backends PUBLIC textune_emit PRIVATE cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(textune_backends SYSTEM PRIVATE ${TEXTUNE_OPENCL_INCLUDE_DIR})
textune_embed(textune_backends device_kernel_files "${TEXTUNE_KERNEL_FOLDERS}" "device/*" "probes/*.cl")
