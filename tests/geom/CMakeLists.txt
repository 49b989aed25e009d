target_sources(partita_tests PRIVATE mesh_test.cpp plane_test.cpp polygon_test.cpp)
