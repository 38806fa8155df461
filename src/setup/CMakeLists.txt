textune_library(setup PUBLIC textune_codegen PRIVATE cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
