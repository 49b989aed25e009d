target_sources(partita PRIVATE source.cpp)
target_sources(partita PRIVATE quake/projection.cpp quake/textures.cpp quake/wad_search.cpp)
