target_sources(partita_tests PRIVATE cli_test.cpp)
