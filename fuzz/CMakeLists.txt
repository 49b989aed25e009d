# The tests run the target's work on seeded damage. Only `scripts/fuzz` links it with libFuzzer, which needs Clang.
add_library(partita_fuzzing STATIC every_query.cpp pbsp_damage.cpp)
target_include_directories(partita_fuzzing PUBLIC .)
target_link_libraries(partita_fuzzing PUBLIC partita::runtime)
target_compile_options(partita_fuzzing PRIVATE $<$<CONFIG:Release>:-O1>)

add_library(partita_fuzzer_entry OBJECT pbsp_fuzzer.cpp)
target_link_libraries(partita_fuzzer_entry PRIVATE partita_fuzzing)

add_executable(partita_fuzz_seeds EXCLUDE_FROM_ALL write_seeds.cpp)
target_link_libraries(partita_fuzz_seeds PRIVATE partita_test_support)
