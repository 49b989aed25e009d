target_sources(partita PRIVATE chain_flow.cpp clusters.cpp first_bound.cpp frames.cpp merged_flow.cpp tree_portals.cpp visibility.cpp)
