find_package(EXPAT REQUIRED)
target_sources(partita_tests PRIVATE camera_test.cpp figure_test.cpp image_test.cpp order_test.cpp raster_test.cpp svg_test.cpp texture_test.cpp
                                     vector_files_test.cpp)
target_link_libraries(partita_tests PRIVATE EXPAT::EXPAT PNG::PNG ZLIB::ZLIB)
