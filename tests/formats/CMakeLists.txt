target_sources(partita_tests PRIVATE
  gltf_test.cpp mesh_files_test.cpp obj_test.cpp stl_ply_off_test.cpp texture_paths_test.cpp walls_file_test.cpp
  quake/bsp_test.cpp quake/extensions_test.cpp quake/level_test.cpp quake/map_test.cpp quake/portals_test.cpp
  quake/wad_test.cpp)
target_link_libraries(partita_tests PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
