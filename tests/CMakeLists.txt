find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

add_executable(partita_tests)
target_link_libraries(partita_tests PRIVATE partita_test_support GTest::gmock GTest::gtest_main)
target_precompile_headers(partita_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem> <random>)

foreach(folder IN ITEMS runtime base geom tree cells vis draw formats pipelines apps)
  add_subdirectory(${folder})
endforeach()

gtest_discover_tests(partita_tests DISCOVERY_MODE PRE_TEST)
