include(CMakePackageConfigHelpers)

# The layout is fixed, since the program finds the report's package relative to itself.
set(package_source ${PROJECT_SOURCE_DIR}/scripts/python)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/textune)
file(CREATE_LINK ${package_source} ${PROJECT_BINARY_DIR}/share/textune/python SYMBOLIC)

# Libraries outside the system's folders, such as a conda environment's, must still be found.
set_target_properties(textune PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS textune EXPORT textune-targets RUNTIME DESTINATION bin COMPONENT program)
set_target_properties(textune-readers PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS textune-readers LIBRARY DESTINATION lib COMPONENT program)
if(TARGET textune-python)
  set_target_properties(textune-python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS textune-python LIBRARY DESTINATION lib COMPONENT program OPTIONAL)
endif()
if(TARGET textune-bench)
  set_target_properties(textune-bench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS textune-bench RUNTIME DESTINATION bin OPTIONAL)
endif()
install(DIRECTORY ${package_source}/textune DESTINATION share/textune/python
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY scripts/slurm schemas DESTINATION share/textune COMPONENT program
  USE_SOURCE_PERMISSIONS PATTERN local-cluster EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/textune)
install(DIRECTORY docs/ DESTINATION share/doc/textune)

write_basic_package_version_file(textune-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT textune-targets NAMESPACE textune:: DESTINATION share/cmake/textune)
install(FILES cmake/textune-config.cmake ${PROJECT_BINARY_DIR}/textune-config-version.cmake
  DESTINATION share/cmake/textune)
