find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(partita_tests)
target_include_directories(partita_tests PRIVATE .)
target_link_libraries(partita_tests PRIVATE partita_internal GTest::gmock GTest::gtest_main)
target_compile_definitions(partita_tests PRIVATE PARTITA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(partita_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem> <random>)

foreach(folder IN ITEMS runtime base geom tree draw formats pipelines)
  add_subdirectory(${folder})
endforeach()

gtest_discover_tests(partita_tests DISCOVERY_MODE PRE_TEST)
