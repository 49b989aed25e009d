# Checks the layering from the #include lines: cmake -DROOT=<repository> -P folder_order.cmake
cmake_minimum_required(VERSION 3.25)

# A folder uses only itself and folders on earlier lines.
set(layers
    "runtime"
    "include/partita"
    "src/base"
    "src/geom"
    "src/tree"
    "src/cells"
    "src/surface"
    "src/vis"
    "src/csg"
    "src/light"
    "src/scene"
    "src/draw"
    "src/formats"
    "src/pipelines"
    "bindings/c bindings/python"
    "apps/cli apps/viewer")
set(include_roots runtime/include include src)
# C++'s own headers have neither a dot nor a slash. These are for a C interface, or come with the compiler.
set(standard_header "^([a-z_]+|(stdbool|stddef|stdint|[ei]mmintrin|arm_neon)\\.h)$")

# Sets `folder` and `rank` for a path from the root. Both are empty for a path in no layer.
function(find_layer path)
  set(rank 0)
  foreach(layer IN LISTS layers)
    string(REPLACE " " ";" peers ${layer})
    foreach(peer IN LISTS peers)
      if(path MATCHES "^${peer}/")
        set(folder ${peer})
        return(PROPAGATE folder rank)
      endif()
    endforeach()
    math(EXPR rank "${rank} + 1")
  endforeach()
  set(folder "" PARENT_SCOPE)
  set(rank "" PARENT_SCOPE)
endfunction()

# Sets `header` to the file of ours that `name` means in `file`, or to nothing.
function(find_header file name)
  cmake_path(GET file PARENT_PATH beside)
  foreach(base IN LISTS beside include_roots)
    cmake_path(SET header NORMALIZE "${base}/${name}")
    if(EXISTS "${ROOT}/${header}" AND NOT IS_DIRECTORY "${ROOT}/${header}")
      return(PROPAGATE header)
    endif()
  endforeach()
  set(header "" PARENT_SCOPE)
endfunction()

function(fault)
  message(NOTICE ${ARGV})
  set_property(GLOBAL PROPERTY has_faults ON)
endfunction()

function(check_file file)
  find_layer("${file}")
  if(NOT folder)
    fault("${file}: its folder is not in the list of layers")
    return()
  endif()
  set(own_folder ${folder})
  set(own_rank ${rank})

  file(STRINGS "${ROOT}/${file}" lines ENCODING UTF-8 REGEX "^[ \t]*#[ \t]*include[ \t]*[<\"]")
  string(REGEX MATCHALL "include[ \t]*[<\"][^>\"]+" includes "${lines}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^[^<\"]*[<\"]" "" name "${include}")
    find_header("${file}" "${name}")
    if(header)
      find_layer("${header}")
      if(NOT folder STREQUAL own_folder AND NOT rank LESS own_rank)
        fault("${file}: ${own_folder} may not use ${header}")
      endif()
    elseif(own_folder MATCHES "^(runtime|include/partita)$" AND NOT name MATCHES "${standard_header}")
      fault("${file}: ${own_folder} may not use the outside header ${name}")
    endif()
  endforeach()
endfunction()

cmake_path(ABSOLUTE_PATH ROOT NORMALIZE)
foreach(top IN ITEMS runtime include src bindings apps)
  file(GLOB_RECURSE found RELATIVE "${ROOT}" "${ROOT}/${top}/*")
  list(APPEND files ${found})
endforeach()
list(FILTER files INCLUDE REGEX "\\.(h|hpp|inc|c|cc|cpp)$")
if(NOT files)
  message(FATAL_ERROR "${ROOT} has no source files")
endif()

foreach(file IN LISTS files)
  check_file("${file}")
endforeach()
get_property(has_faults GLOBAL PROPERTY has_faults)
if(has_faults)
  message(FATAL_ERROR "The folder order is broken")
endif()
