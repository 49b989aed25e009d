target_sources(partita PRIVATE text/blocks.cpp text/names.cpp text/scanner.cpp walls/walls_file.cpp)
target_sources(partita PRIVATE mesh/mesh_files.cpp mesh/mtl.cpp mesh/obj_chunk.cpp mesh/obj_reader.cpp mesh/obj_writer.cpp)
