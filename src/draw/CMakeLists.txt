target_sources(partita PRIVATE
  band.cpp camera.cpp canvas.cpp develop.cpp framing.cpp glance.cpp image.cpp kernels.cpp mipmap.cpp outlines.cpp
  polygons.cpp projection.cpp render.cpp shading.cpp stand_in.cpp svg_diagram.cpp svg_map.cpp svg_text.cpp tints.cpp)
target_sources(partita PRIVATE frame_polygons.cpp)
target_link_libraries(partita PRIVATE PNG::PNG utf8cpp)
