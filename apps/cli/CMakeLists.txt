find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(
  partita_cli
  build_command.cpp
  check_command.cpp
  classic_flags.cpp
  command_line.cpp
  compile_command.cpp
  console.cpp
  csg_command.cpp
  dungeon_command.cpp
  figure_arguments.cpp
  info_command.cpp
  light_arguments.cpp
  light_command.cpp
  main.cpp
  nodes_command.cpp
  numbers.cpp
  order_command.cpp
  qbsp_command.cpp
  qbsp_report.cpp
  query_command.cpp
  query_lines.cpp
  render_command.cpp
  report.cpp
  tree_input.cpp
  tree_light.cpp
  tree_vis.cpp
  view_command.cpp
  vis_command.cpp
  wad_report.cpp)
set_target_properties(partita_cli PROPERTIES OUTPUT_NAME partita RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(partita_cli PRIVATE PARTITA_VERSION="${PROJECT_VERSION}")
target_link_libraries(partita_cli PRIVATE partita_internal CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and the two header libraries take long to optimise.
target_compile_options(partita_cli PRIVATE $<$<CONFIG:Release>:-O1>)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(quick_start)
elseif(WIN32)
  partita_windows_program(partita_cli)
endif()

# Under a command's name, the program acts as that command. These names would clash with the other tools on the
# search path, so they get a folder of their own.
set(quake_tools qbsp vis light zdbsp)
set(link_folder $<TARGET_FILE_DIR:partita_cli>/quake)
if(PARTITA_INSTALL)
  include(GNUInstallDirs)
  set(installed_folder ${CMAKE_INSTALL_LIBDIR}/partita/quake)
  cmake_path(ABSOLUTE_PATH installed_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_folder)
  file(RELATIVE_PATH installed_program ${full_folder} ${CMAKE_INSTALL_FULL_BINDIR}/partita)
endif()
foreach(tool IN LISTS quake_tools)
  if(WIN32)
    # Making a link there needs a privilege.
    set(make_link copy $<TARGET_FILE:partita_cli> ${link_folder}/${tool}.exe)
    set(file_to_install ${link_folder}/${tool}.exe)
  else()
    set(make_link create_symlink ../$<TARGET_FILE_NAME:partita_cli> ${link_folder}/${tool})
    set(file_to_install ${CMAKE_CURRENT_BINARY_DIR}/${tool})
    if(PARTITA_INSTALL)
      file(CREATE_LINK ${installed_program} ${file_to_install} SYMBOLIC)
    endif()
  endif()
  add_custom_command(TARGET partita_cli POST_BUILD COMMAND ${CMAKE_COMMAND} -E make_directory ${link_folder}
                     COMMAND ${CMAKE_COMMAND} -E ${make_link})
  if(PARTITA_INSTALL)
    install(FILES ${file_to_install} DESTINATION ${installed_folder})
  endif()
endforeach()
