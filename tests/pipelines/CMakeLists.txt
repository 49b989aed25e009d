target_sources(partita_tests PRIVATE corpus_test.cpp)
