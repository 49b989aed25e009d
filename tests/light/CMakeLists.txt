target_sources(partita_tests PRIVATE physics_test.cpp)
