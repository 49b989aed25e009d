target_sources(
  partita
  PRIVATE box_index.cpp
          classify.cpp
          corners.cpp
          ear_clipping.cpp
          face_splitter.cpp
          grid.cpp
          mesh.cpp
          open_edges.cpp
          plane.cpp
          plane_set.cpp
          polygon.cpp
          polytope.cpp
          tally.cpp
          transform.cpp
          triangulation.cpp)
