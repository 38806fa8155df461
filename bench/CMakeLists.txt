# Each folder here that has a CMakeLists.txt is one benchmark program.
file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(program IN LISTS programs)
  get_filename_component(folder ${program} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
