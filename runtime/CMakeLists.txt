# The runtime depends on nothing outside this folder, so a game can copy it and add it as a subdirectory.
add_library(
  partita_runtime
  src/box_contact.cpp
  src/cell_walk.cpp
  src/checksum.cpp
  src/frustum.cpp
  src/lightmap.cpp
  src/locate.cpp
  src/open_pbsp.cpp
  src/rank.cpp
  src/ray.cpp
  src/round_contact.cpp
  src/sight.cpp
  src/slide.cpp
  src/sweep.cpp
  src/validate.cpp
  src/validate_index.cpp
  src/validate_visibility.cpp
  src/visibility.cpp)
add_library(partita::runtime ALIAS partita_runtime)
set_target_properties(partita_runtime PROPERTIES EXPORT_NAME runtime)
target_compile_features(partita_runtime PUBLIC cxx_std_20)
target_include_directories(partita_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_options(partita_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions -fno-rtti -ffp-contract=off>)
