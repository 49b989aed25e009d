find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

add_executable(partita_tests)
target_link_libraries(partita_tests PRIVATE partita_test_support GTest::gmock GTest::gtest_main)
# The library does the heavy work, and GoogleTest's macros take long to optimise.
target_compile_options(partita_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(partita_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem> <random>)

foreach(folder IN ITEMS runtime base geom tree cells vis csg light scene draw formats pipelines apps games)
  add_subdirectory(${folder})
endforeach()

# For cmake/sanitizers.cmake.
file(GENERATE OUTPUT objects-$<CONFIG>.txt CONTENT "$<TARGET_OBJECTS:partita_tests>")

gtest_discover_tests(partita_tests DISCOVERY_MODE PRE_TEST)
