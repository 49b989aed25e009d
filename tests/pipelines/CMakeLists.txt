target_sources(partita_tests PRIVATE corpus_test.cpp doom_nodes_test.cpp doom_pictures_test.cpp doom_wad_test.cpp dungeon_test.cpp)
target_sources(partita_tests PRIVATE quake/projection_test.cpp quake/textures_test.cpp quake/vis_test.cpp)
target_sources(partita_tests PRIVATE quake/collision_test.cpp quake/light_test.cpp quake/leaks_test.cpp quake/levels_test.cpp quake/rules_test.cpp)
target_sources(partita_tests PRIVATE bake/map_bake_test.cpp bake/mesh_bake_test.cpp)
