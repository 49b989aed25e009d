# The program, the libraries, their headers, and the package that find_package(partita) finds.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(TARGET partita_cli)
  install(TARGETS partita_cli)
endif()
install(TARGETS partita partita_runtime EXPORT partita-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ runtime/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/partita)
set(package_file ${PROJECT_BINARY_DIR}/package/partita-config)
configure_package_config_file(cmake/partita-config.cmake.in ${package_file}.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(${package_file}-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package_file}.cmake ${package_file}-version.cmake DESTINATION ${package_folder})
install(EXPORT partita-targets NAMESPACE partita:: DESTINATION ${package_folder})
