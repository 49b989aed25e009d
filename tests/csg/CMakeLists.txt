target_sources(partita_tests PRIVATE outlines_test.cpp properties_test.cpp separate_test.cpp solid_test.cpp)
