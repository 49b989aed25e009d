# Gives folder_order.cmake small repositories in SCRATCH, each with one #include to judge.
cmake_minimum_required(VERSION 3.25)

# An empty `expected` means that the line is allowed.
function(expect file line expected)
  file(REMOVE_RECURSE "${SCRATCH}")
  foreach(header IN ITEMS runtime/include/partita/runtime/a.h include/partita/a.h src/base/a.h src/tree/a.h apps/cli/a.h)
    file(WRITE "${SCRATCH}/${header}" "#include <vector>\n")
  endforeach()
  file(WRITE "${SCRATCH}/${file}" "#include <array>  // [0, n); \"x\"\n${line}\n")
  execute_process(COMMAND "${CMAKE_COMMAND}" "-DROOT=${SCRATCH}" -P "${CMAKE_CURRENT_LIST_DIR}/folder_order.cmake"
                  RESULT_VARIABLE failed ERROR_VARIABLE output)
  if(expected AND NOT (failed AND output MATCHES "${file}: [^\n]*${expected}"))
    message(SEND_ERROR "${file} got away with ${line}\n${output}")
  elseif(NOT expected AND failed)
    message(SEND_ERROR "${file} was refused ${line}\n${output}")
  endif()
endfunction()

expect(src/geom/b.cpp [[#include "base/a.h"]] "")
expect(src/geom/b.cpp [[#include <hwy/highway.h>]] "")
expect(include/partita/b.h [[#include "partita/runtime/a.h"]] "")
expect(apps/cli/b.cpp [[#include "a.h"]] "")

expect(src/geom/b.cpp [[#include "tree/a.h"]] "may not use src/tree/a.h")
expect(src/geom/b.cpp [[ #  include <tree/a.h>]] "may not use src/tree/a.h")
expect(src/geom/b.cpp [[#include "../tree/a.h"]] "may not use src/tree/a.h")
expect(apps/viewer/b.cpp [[#include "../cli/a.h"]] "may not use apps/cli/a.h")
expect(runtime/src/b.cpp [[#include "partita/a.h"]] "may not use include/partita/a.h")
expect(runtime/src/b.cpp [[#include <unistd.h>]] "outside header")
expect(include/partita/b.h [[#include "base/a.h"]] "may not use src/base/a.h")
expect(include/partita/b.h [[#include <fmt/format.h>]] "outside header")
expect(src/utilities/b.cpp "" "not in the list")
