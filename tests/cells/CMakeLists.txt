target_sources(partita_tests PRIVATE solids_test.cpp)
