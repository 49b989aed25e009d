target_sources(partita PRIVATE
  binary.cpp
  doom/art.cpp doom/map.cpp doom/map_lumps.cpp doom/tree_reader.cpp doom/tree_writer.cpp doom/udmf.cpp doom/wad.cpp
  gltf/accessor.cpp gltf/compression.cpp gltf/document.cpp gltf/glb_scene.cpp gltf/glb_writer.cpp gltf/gltf_reader.cpp
  gltf/checked_json.cpp gltf/materials.cpp gltf/scene.cpp gltf/tinygltf.cpp gltf/unread.cpp gltf/uri.cpp
  mesh/mesh_files.cpp mesh/mtl.cpp mesh/obj_chunk.cpp mesh/obj_reader.cpp mesh/obj_writer.cpp mesh/off_reader.cpp
  mesh/ply_header.cpp mesh/ply_reader.cpp mesh/ply_writer.cpp mesh/stl.cpp mesh/texture_paths.cpp
  quake/bsp_reader.cpp quake/bsp_validate.cpp quake/bsp_writer.cpp quake/lexer.cpp quake/map.cpp
  quake/brush_list.cpp quake/face_keys.cpp quake/miptex.cpp quake/portals.cpp quake/wad.cpp
  quake/level_faults.cpp quake/level_info.cpp quake/level_lightmaps.cpp quake/level_mesh.cpp quake/level_scene.cpp
  quake/palette.cpp quake/texinfo_keys.cpp
  text/blocks.cpp text/named_files.cpp text/names.cpp text/scanner.cpp
  walls/walls_file.cpp)

# Draco's shared library would add 2 ms to every start of the program. Built alone, the static one has the plain name.
set(draco_library draco::draco)
if(TARGET draco::draco_static)
  set(draco_library draco::draco_static)
endif()
target_link_libraries(partita PRIVATE
  ${draco_library} FastFloat::fast_float meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json utf8cpp ZLIB::ZLIB)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
target_include_directories(partita SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
