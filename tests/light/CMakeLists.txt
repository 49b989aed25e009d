target_sources(partita_tests PRIVATE mesh_light_test.cpp physics_test.cpp)
