find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(
  partita_cli
  build_command.cpp
  check_command.cpp
  command_line.cpp
  console.cpp
  info_command.cpp
  main.cpp
  numbers.cpp
  order_command.cpp
  render_command.cpp
  report.cpp
  tree_input.cpp)
set_target_properties(partita_cli PROPERTIES OUTPUT_NAME partita RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(partita_cli PRIVATE PARTITA_VERSION="${PROJECT_VERSION}")
target_link_libraries(partita_cli PRIVATE partita_internal CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and the two header libraries take long to optimise.
target_compile_options(partita_cli PRIVATE $<$<CONFIG:Release>:-O1>)
