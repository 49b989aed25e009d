# Tests of the project's shape: its layers, and the ways in which another project takes it in.
set(scripts ${CMAKE_CURRENT_SOURCE_DIR})
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)

add_test(NAME Project.FoldersUseOnlyThoseAboveThem
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${scripts}/folder_order.cmake)
add_test(NAME Project.FolderOrderCheckCatchesEachKindOfFault
         COMMAND ${CMAKE_COMMAND} -DSCRATCH=${scratch}/faults -P ${scripts}/folder_order_faults.cmake)

function(add_consumer_test name way)
  add_test(NAME Project.${name}
           COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSCRATCH=${scratch}/${way} -DROOT=${PROJECT_SOURCE_DIR}
                   -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                   -DFLAGS=${CMAKE_CXX_FLAGS} -DC_COMPILER=${CMAKE_C_COMPILER} -DPROGRAM=$<TARGET_FILE:partita_cli>
                   -P ${scripts}/build_consumer.cmake)
endfunction()

add_consumer_test(RuntimeBuildsAloneWithoutExceptionsOrRtti copy)
add_consumer_test(WorksAsASubdirectory subdirectory)
if(PARTITA_INSTALL)
  add_consumer_test(WorksWhenInstalled package)
endif()
