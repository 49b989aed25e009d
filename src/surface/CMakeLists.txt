target_sources(partita PRIVATE mending.cpp merge.cpp stitch.cpp triangles.cpp)
