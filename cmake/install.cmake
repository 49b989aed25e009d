# The program, the libraries, their headers, and the package that find_package(partita) finds.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(TARGET partita_cli)
  install(TARGETS partita_cli)
endif()
install(TARGETS partita partita_runtime EXPORT partita-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ runtime/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET partita_c)
  install(TARGETS partita_c EXPORT partita-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES bindings/c/include/partita.h TYPE INCLUDE)
  # The paths are relative to the .pc file, so the installed tree can be moved.
  file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(bindings/c/partita.pc.in package/partita.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/partita.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/partita)
set(package_file ${PROJECT_BINARY_DIR}/package/partita-config)
configure_package_config_file(cmake/partita-config.cmake.in ${package_file}.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(${package_file}-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package_file}.cmake ${package_file}-version.cmake DESTINATION ${package_folder})
install(EXPORT partita-targets NAMESPACE partita:: DESTINATION ${package_folder})
