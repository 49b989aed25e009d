# Another project that uses partita: a game that needs only the runtime, and a tool that builds trees.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(PARTITA_FOLDER)
  add_subdirectory(${PARTITA_FOLDER} partita)
else()
  find_package(partita 0.1 REQUIRED)
endif()

file(GLOB_RECURSE includes RELATIVE ${RUNTIME_HEADERS} ${RUNTIME_HEADERS}/*.h)
list(TRANSFORM includes REPLACE ".+" "#include <\\0>\n")
file(WRITE ${PROJECT_BINARY_DIR}/every_header.cpp ${includes})
add_executable(game game.cpp ${PROJECT_BINARY_DIR}/every_header.cpp)
target_link_libraries(game PRIVATE partita::runtime)

if(SNIPPET)
  add_executable(manual ${SNIPPET})
  target_link_libraries(manual PRIVATE partita::runtime)
endif()

if(TARGET partita::partita)
  add_library(tool_objects OBJECT tool.cpp)
  target_link_libraries(tool_objects PUBLIC partita::partita)
  set_target_properties(tool_objects PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  add_executable(tool)
  target_link_libraries(tool PRIVATE tool_objects)
endif()
