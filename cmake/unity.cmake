# A build from nothing, and clang-tidy, take each folder as one unit, so that library headers are read once for it.
# File-local names must therefore differ within a folder.
function(partita_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(target_folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${target_folder})
    # A file that includes itself for each instruction set, or holds a library's implementation, must stay alone.
    file(STRINGS ${source} stays_alone REGEX "^#define (HWY_TARGET_INCLUDE|[A-Z_]+_IMPLEMENTATION)")
    if(NOT stays_alone)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  # GCC takes every file of a unit for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

foreach(target IN ITEMS partita_runtime partita partita_c partita_cli partita_tests partita_game_tests partita_bench)
  if(TARGET ${target})
    partita_unite_by_folder(${target})
  endif()
endforeach()

# In a large unit GCC stops inlining into the builder's hottest loop.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  set_source_files_properties(src/tree/tuned_chooser.cpp TARGET_DIRECTORY partita PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
