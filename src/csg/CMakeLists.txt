target_sources(partita PRIVATE boolean.cpp cell_tracer.cpp contacts.cpp edges.cpp face_cutter.cpp faces.cpp flats.cpp outlines.cpp
  plain_points.cpp primitives.cpp region_faces.cpp result_mesh.cpp seal.cpp separate.cpp sheets.cpp solid.cpp soup.cpp spots.cpp
  trimming.cpp windings.cpp)
