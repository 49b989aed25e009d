target_sources(partita_tests PRIVATE pbsp_test.cpp walk_test.cpp)
