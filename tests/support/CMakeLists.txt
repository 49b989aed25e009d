# Headers that the tests and the benchmarks share.
add_library(partita_test_support INTERFACE)
target_include_directories(partita_test_support INTERFACE ..)
target_link_libraries(partita_test_support INTERFACE partita_internal)

set(meshcheck_source ${PROJECT_SOURCE_DIR}/../shared/checks/meshcheck.cpp)
set(meshcheck_program "")
if(EXISTS ${meshcheck_source})
  # A command of its own keeps the project's warnings, sanitizers and linter away from code that is not the project's.
  set(meshcheck_program ${CMAKE_CURRENT_BINARY_DIR}/meshcheck)
  add_custom_command(
    OUTPUT ${meshcheck_program}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O2 ${meshcheck_source} -o ${meshcheck_program}
    DEPENDS ${meshcheck_source})
  add_custom_target(meshcheck_program DEPENDS ${meshcheck_program})
  add_dependencies(partita_test_support meshcheck_program)
endif()

add_dependencies(partita_test_support partita_cli)
target_compile_definitions(
  partita_test_support INTERFACE PARTITA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PARTITA_MESHCHECK="${meshcheck_program}"
                                 PARTITA_PROGRAM="$<TARGET_FILE:partita_cli>")
