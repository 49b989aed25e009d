cmake_minimum_required(VERSION 3.25)
project(partita VERSION 0.1.0 DESCRIPTION "A toolkit for binary space partitioning" LANGUAGES CXX)

option(PARTITA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# A fused multiply-add rounds differently, and output must not depend on the instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition -Wall -Wextra -Wshadow)

include(cmake/dependencies.cmake)

add_subdirectory(runtime)
add_subdirectory(src)
add_subdirectory(apps/cli)

if(PARTITA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
