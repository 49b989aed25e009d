target_sources(partita PRIVATE chain_flow.cpp clusters.cpp first_bound.cpp frames.cpp merged_flow.cpp tree_portals.cpp visibility.cpp)
target_sources(partita PRIVATE areas.cpp corners.cpp door_shapes.cpp leaf_rows.cpp thin_cells.cpp tree_visibility.cpp)
