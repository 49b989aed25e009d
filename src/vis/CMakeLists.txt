target_sources(partita PRIVATE clusters.cpp first_bound.cpp flow.cpp frames.cpp tree_portals.cpp visibility.cpp)
