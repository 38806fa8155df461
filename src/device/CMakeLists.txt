textune_library(device PUBLIC textune_model PRIVATE cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
