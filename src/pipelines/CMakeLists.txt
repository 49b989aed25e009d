target_sources(partita PRIVATE source.cpp)
target_sources(partita PRIVATE quake/projection.cpp quake/textures.cpp quake/wad_search.cpp)
target_sources(partita PRIVATE quake/assemble.cpp quake/brush_maker.cpp quake/clip_hull.cpp quake/cluster_portals.cpp quake/contents.cpp quake/drawn_boundary.cpp quake/drawn_hull.cpp quake/entities.cpp quake/node_faces.cpp quake/qbsp.cpp quake/scene.cpp quake/sealing.cpp)
target_sources(partita PRIVATE quake/leaf_rows.cpp quake/portal_fit.cpp quake/rebuilt_portals.cpp quake/vis.cpp quake/world_tree.cpp)
