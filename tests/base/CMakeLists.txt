target_sources(partita_tests PRIVATE files_test.cpp)
