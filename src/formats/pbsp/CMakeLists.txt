target_sources(partita PRIVATE tree_files.cpp)
