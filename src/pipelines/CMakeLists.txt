target_sources(partita PRIVATE source.cpp)
