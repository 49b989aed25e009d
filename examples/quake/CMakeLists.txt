add_executable(partita_example_textures make_textures.cpp)
target_link_libraries(partita_example_textures PRIVATE partita_internal)

add_test(NAME Examples.TexturesCanBeDrawn COMMAND partita_example_textures cistern.wad cistern.lmp)
add_test(NAME Examples.TexturesAreThoseThatTheGeneratorDraws
         COMMAND ${CMAKE_COMMAND} -E compare_files cistern.wad ${CMAKE_CURRENT_SOURCE_DIR}/cistern.wad)
add_test(NAME Examples.PaletteIsTheOneThatTheGeneratorMakes
         COMMAND ${CMAKE_COMMAND} -E compare_files cistern.lmp ${CMAKE_CURRENT_SOURCE_DIR}/cistern.lmp)
set_tests_properties(Examples.TexturesCanBeDrawn PROPERTIES FIXTURES_SETUP example_textures)
set_tests_properties(Examples.TexturesAreThoseThatTheGeneratorDraws Examples.PaletteIsTheOneThatTheGeneratorMakes
                     PROPERTIES FIXTURES_REQUIRED example_textures)
