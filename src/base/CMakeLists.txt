target_sources(partita PRIVATE error.cpp files.cpp system.cpp)
