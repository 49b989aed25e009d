add_library(partita)
add_library(partita::partita ALIAS partita)
target_include_directories(partita PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(partita PUBLIC partita::runtime PRIVATE fmt::fmt TBB::tbb hwy::hwy)
# Processors with SSSE3 but no SSE4 are too few to pay for another copy of each kernel. They run the scalar one.
set(simd_targets HWY_DISABLED_TARGETS=HWY_SSSE3)
target_compile_definitions(partita PRIVATE ${simd_targets})
# Otherwise GCC copies Highway's constant tables to the stack at each use: a kilobyte for one Compress with AVX2.
# But its address sanitizer then takes each such constant to be out of scope.
get_directory_property(inherited_options COMPILE_OPTIONS)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${inherited_options}" MATCHES "sanitize=")
  target_compile_options(partita PRIVATE -fmerge-all-constants)
endif()

# In dependency order: a folder uses only those before it.
foreach(folder IN ITEMS base geom tree cells surface vis csg light scene draw formats formats/pbsp pipelines)
  add_subdirectory(${folder})
endforeach()

# For the command line, the tests and the benchmarks, which also use the library's inner headers.
add_library(partita_internal INTERFACE)
target_include_directories(partita_internal INTERFACE .)
target_compile_definitions(partita_internal INTERFACE ${simd_targets})
target_link_libraries(partita_internal INTERFACE partita fmt::fmt TBB::tbb hwy::hwy)
