add_executable(textune-probe main.cpp measurements.cpp probed_texture.cpp)
target_link_libraries(textune-probe PRIVATE textune_backends cuda_headers nlohmann_json::nlohmann_json)
textune_embed(textune-probe hardware_probe_kernels ${PROJECT_SOURCE_DIR}/kernels/probes "*.cu")
