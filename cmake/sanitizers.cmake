# These files force thousands of small functions inline, and each copy would get checks of its own. Left to choose, the
# compiler keeps every check and is several times quicker.
set_source_files_properties(
  src/vis/chain_flow.cpp src/vis/merged_flow.cpp TARGET_DIRECTORY partita
  PROPERTIES COMPILE_OPTIONS "-Dalways_inline=;-O1;-Wno-psabi")

# It is the product that is under test, so the tests' own code may come from a finished release build. The library is
# linked first, so that its checked copy of each inline function is the one that is kept.
set(PARTITA_TESTS_FROM "" CACHE PATH "A release build folder whose compiled tests are linked instead of compiled again")
if(PARTITA_TESTS_FROM)
  file(READ ${PARTITA_TESTS_FROM}/tests/objects-Release.txt compiled_tests)
  set_property(TARGET partita_tests PROPERTY SOURCES "")
  set_target_properties(partita_tests PROPERTIES LINKER_LANGUAGE CXX PRECOMPILE_HEADERS "")
  target_sources(partita_tests PRIVATE $<TARGET_OBJECTS:partita> $<TARGET_OBJECTS:partita_runtime> ${compiled_tests})
endif()
