add_test(NAME Examples.TheLevelCompiles
         COMMAND partita_cli compile ${PROJECT_SOURCE_DIR}/examples/quake/cistern.map -o cistern.pbsp)
set_tests_properties(Examples.TheLevelCompiles PROPERTIES FIXTURES_SETUP example_level)

function(add_c_example name test)
  add_executable(partita_example_${name} ${name}.c)
  set_target_properties(partita_example_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
  target_compile_options(partita_example_${name} PRIVATE -Wpedantic)
  target_link_libraries(partita_example_${name} PRIVATE partita::c $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
  add_test(NAME Examples.${test} COMMAND partita_example_${name} cistern.pbsp)
  set_tests_properties(Examples.${test} PROPERTIES FIXTURES_REQUIRED example_level)
endfunction()

add_c_example(walk APlayerWalksThroughTheLevel)
add_c_example(server AServerSendsOnlyWhatMayBeSeenOrHeard)
