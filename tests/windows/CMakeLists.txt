# Part of the tests, and also a project of its own, which needs no library that Debian's mingw-w64 lacks.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET partita::runtime)
  project(partita_answers LANGUAGES CXX)
  add_subdirectory(../../runtime runtime)

  set(GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "The source of GoogleTest")
  add_subdirectory(${GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
  # It takes long to optimise.
  target_compile_options(gtest PRIVATE -O0)
  # The runtime's other tests make their trees with the whole library.
  add_executable(partita_runtime_tests ../runtime/scalar_test.cpp)
  target_link_libraries(partita_runtime_tests PRIVATE partita::runtime GTest::gtest_main)
endif()

add_executable(partita_answers EXCLUDE_FROM_ALL answers.cpp ../../fuzz/every_query.cpp ../../fuzz/pbsp_damage.cpp)
target_include_directories(partita_answers PRIVATE ../../fuzz)
target_link_libraries(partita_answers PRIVATE partita::runtime)
