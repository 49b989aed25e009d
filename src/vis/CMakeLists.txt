target_sources(partita PRIVATE tree_portals.cpp)
