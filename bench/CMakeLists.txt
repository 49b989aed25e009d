find_package(benchmark REQUIRED)
find_package(Bullet REQUIRED)

add_executable(
  partita_bench
  main.cpp
  apps/bake_bench.cpp
  apps/command_bench.cpp
  apps/doom_bench.cpp
  apps/light_bench.cpp
  apps/mesh_light_bench.cpp
  apps/nodes_bench.cpp
  apps/qbsp_bench.cpp
  apps/vis_bench.cpp
  bindings/c_bench.cpp
  bindings/c_calls_bench.cpp
  bindings/python_bench.cpp
  csg/csg_bench.cpp
  draw/render_bench.cpp
  draw/vector_bench.cpp
  runtime/ray_bench.cpp
  runtime/sight_bench.cpp
  runtime/sweep_bench.cpp
  runtime/walk_bench.cpp
  scene/scene_bench.cpp
  support/bench.cpp
  support/sizes.cpp
  tree/build_bench.cpp
  tree/exactness_bench.cpp
  tree/scaling_bench.cpp
  vis/mesh_pvs_bench.cpp)
target_include_directories(partita_bench PRIVATE .)
target_link_libraries(partita_bench PRIVATE partita_test_support benchmark::benchmark embree ${BULLET_COLLISION_LIBRARY}
                                            ${BULLET_MATH_LIBRARY})
target_include_directories(partita_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIR})
target_link_libraries(partita_bench PRIVATE partita_c ${CMAKE_DL_LIBS})

# Debian's libgl2ps-dev and libosmesa6-dev. The scripts do not install them, since they bring in all of Mesa and LLVM.
find_library(GL2PS_LIBRARY gl2ps)
find_library(OSMESA_LIBRARY OSMesa)
if(GL2PS_LIBRARY AND OSMESA_LIBRARY)
  add_executable(gl2ps_render peers/gl2ps_render.cpp)
  # OSMesa comes first, so that it is what answers gl2ps's OpenGL calls.
  target_link_libraries(gl2ps_render PRIVATE ${OSMESA_LIBRARY} ${GL2PS_LIBRARY} partita::runtime FastFloat::fast_float)
  add_dependencies(partita_bench gl2ps_render)
endif()
