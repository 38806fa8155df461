# Debian's static Boost libraries are not position-independent, so the Python module can't hold them.
find_package(Boost REQUIRED CONFIG COMPONENTS wave filesystem thread)
textune_library(source PUBLIC textune_data PRIVATE Boost::wave Boost::filesystem Boost::thread)
set_source_files_properties(preprocessor.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
