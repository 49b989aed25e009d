target_sources(partita_tests PRIVATE edits_test.cpp frames_test.cpp)

# ThreadSanitizer goes with no other sanitizer, and a second library would take minutes to build. So only the files that
# touch what a scene's threads share are compiled again; they come first, and so take the place of the library's own.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release"
   AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  add_executable(partita_scene_races races.cpp)
  foreach(file IN ITEMS src/scene/draw_list src/scene/frame src/scene/items src/scene/scene
                        src/draw/frame_polygons src/draw/polygons runtime/src/rank)
    target_sources(partita_scene_races PRIVATE ${PROJECT_SOURCE_DIR}/${file}.cpp)
  endforeach()
  set_target_properties(partita_scene_races PROPERTIES UNITY_BUILD ON)
  target_compile_options(partita_scene_races PRIVATE -fsanitize=thread -O0 -g1)
  target_link_options(partita_scene_races PRIVATE -fsanitize=thread LINKER:--allow-multiple-definition)
  target_link_libraries(partita_scene_races PRIVATE partita_internal)
  target_include_directories(partita_scene_races PRIVATE ..)
  add_test(NAME SceneThreads.EditRankAndPaintWithoutARace COMMAND partita_scene_races)
endif()
