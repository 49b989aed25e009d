target_sources(partita PRIVATE merge.cpp stitch.cpp triangles.cpp)
