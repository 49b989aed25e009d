find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
if(NOT httplib_VERSION MATCHES "^0\\.11\\.")
  message(WARNING "The viewer's http.cpp uses internals of cpp-httplib 0.11, and this is ${httplib_VERSION}. "
                  "If it does not compile, use that version or -DPARTITA_VIEWER=OFF.")
endif()

# The bundler and three.js are installed in the build folder.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${packages}
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json .
  COMMAND npm ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  DEPENDS package.json package-lock.json
  COMMENT "Installing the viewer's bundler and three.js")
add_custom_command(
  OUTPUT page_files.cpp
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/bundle.mjs ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS bundle.mjs ${packages}
  DEPFILE page_files.d
  COMMENT "Bundling the viewer's page")
add_library(partita_page OBJECT page_files.cpp)
target_include_directories(partita_page PRIVATE .)
target_compile_features(partita_page PRIVATE cxx_std_20)
set_target_properties(partita_page PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

add_executable(partita_view http.cpp inspector_answers.cpp lesson_answers.cpp lesson_board.cpp lesson_boolean.cpp
                            lesson_move.cpp lesson_sight.cpp main.cpp open_file.cpp)
set_target_properties(partita_view PROPERTIES OUTPUT_NAME partita-view RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(partita_view PRIVATE partita_page partita_internal nlohmann_json::nlohmann_json PkgConfig::httplib
                                           Threads::Threads)
# Nothing here is hot, and the JSON library takes long to optimise.
target_compile_options(partita_view PRIVATE $<$<CONFIG:Release>:-Og>)
if(WIN32)
  partita_windows_program(partita_view)
endif()
add_dependencies(partita_view partita_cli)
