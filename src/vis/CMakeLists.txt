target_sources(
  partita
  PRIVATE areas.cpp
          chain_flow.cpp
          clusters.cpp
          door_shapes.cpp
          face_clusters.cpp
          first_bound.cpp
          frames.cpp
          leaf_rows.cpp
          merged_flow.cpp
          statistics.cpp
          thin_cells.cpp
          tree_portals.cpp
          tree_visibility.cpp
          unpruned.cpp
          visibility.cpp)
