add_executable(partita_example_ball ball.cpp)
target_link_libraries(partita_example_ball PRIVATE partita)
target_compile_definitions(partita_example_ball PRIVATE HOUSE_PATH="${PROJECT_SOURCE_DIR}/examples/house.obj")
target_compile_options(partita_example_ball PRIVATE $<$<CONFIG:Release>:-O1>)

add_test(NAME Examples.BallRollsThroughTheHouseWithOneBuild COMMAND partita_example_ball frames 2)
set_tests_properties(Examples.BallRollsThroughTheHouseWithOneBuild
                     PROPERTIES PASS_REGULAR_EXPRESSION "wrote 2 frames to frames, with 1 build")
