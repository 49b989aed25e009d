target_sources(partita PRIVATE draw_list.cpp drop.cpp frame.cpp items.cpp scene.cpp)
