target_sources(partita_tests PRIVATE collision_test.cpp pbsp_test.cpp query_index_test.cpp scalar_test.cpp slide_test.cpp walk_test.cpp)
