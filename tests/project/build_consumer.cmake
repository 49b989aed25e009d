# Builds and runs consumer/ in SCRATCH, taking partita in by WAY: package, subdirectory, or copy (of runtime/ alone).
cmake_minimum_required(VERSION 3.25)

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
set(targets game)
if(WAY STREQUAL "package")
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/staged)
  # Moving it proves that no path was written in.
  file(RENAME ${SCRATCH}/staged ${SCRATCH}/prefix)
  run(${SCRATCH}/prefix/bin/partita build ${ROOT}/examples/planks.obj -o ${SCRATCH}/planks.pbsp)
  file(GLOB_RECURSE qbsp ${SCRATCH}/prefix/qbsp)
  run(${qbsp} ${ROOT}/examples/quake/cistern.map ${SCRATCH}/cistern.bsp)
  set(source -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix)
  list(APPEND targets tool)
elseif(WAY STREQUAL "subdirectory")
  set(source -DPARTITA_FOLDER=${ROOT} -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG= -DCMAKE_UNITY_BUILD=ON)
  # Linking the tool would build the whole library a second time.
  list(APPEND targets tool_objects)
else()
  file(COPY ${ROOT}/runtime DESTINATION ${SCRATCH})
  set(source -DPARTITA_FOLDER=${SCRATCH}/runtime)
  string(APPEND FLAGS " -fno-exceptions -fno-rtti")
endif()

run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${SCRATCH}/build -G ${GENERATOR} ${source}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS} -DRUNTIME_HEADERS=${ROOT}/runtime/include)
run(${CMAKE_COMMAND} --build ${SCRATCH}/build --target ${targets})
run(${SCRATCH}/build/game)
if("tool" IN_LIST targets)
  run(${SCRATCH}/build/tool ${ROOT}/examples/planks.obj ${SCRATCH}/planks.pbsp)
endif()
file(REMOVE_RECURSE ${SCRATCH})
