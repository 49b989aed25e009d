# These files force thousands of small functions inline, and each copy would get checks of its own. Left to choose, the
# compiler keeps every check and is several times quicker.
set_source_files_properties(
  src/vis/chain_flow.cpp src/vis/merged_flow.cpp TARGET_DIRECTORY partita
  PROPERTIES COMPILE_OPTIONS "-Dalways_inline=;-O1;-Wno-psabi")
