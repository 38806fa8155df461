file(GLOB sources CONFIGURE_DEPENDS *.cpp)

set(declarations "")
set(calls "")
foreach(source IN LISTS sources)
  if(source MATCHES "/([a-z_]+_command)\\.cpp$")
    string(APPEND declarations "Command ${CMAKE_MATCH_1}();\n")
    string(APPEND calls "${CMAKE_MATCH_1}(), ")
  endif()
endforeach()
file(CONFIGURE OUTPUT all_commands.cpp CONTENT "#include \"cli/command.hpp\"
namespace textune {
${declarations}std::vector<Command> all_commands() { return {${calls}}; }
}
")

add_executable(textune ${sources} ${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp)
add_dependencies(textune textune-readers)
target_link_libraries(textune PRIVATE textune_run CLI11::CLI11 nlohmann_json::nlohmann_json)
