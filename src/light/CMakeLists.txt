target_sources(partita PRIVATE atlas.cpp bounce.cpp direct.cpp dirt.cpp lightmaps.cpp samples.cpp shadows.cpp skies.cpp tracer.cpp)
target_link_libraries(partita PRIVATE embree)
