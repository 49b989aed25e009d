add_library(partita_c SHARED baking.cpp boundary.cpp building.cpp collision.cpp contents.cpp solids.cpp views.cpp)
add_library(partita::c ALIAS partita_c)
target_include_directories(partita_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(partita_c PRIVATE partita_internal)
target_compile_definitions(partita_c PRIVATE PARTITA_VERSION="${PROJECT_VERSION}")
set_target_properties(partita_c PROPERTIES EXPORT_NAME c DEFINE_SYMBOL PARTITA_C_EXPORTS VERSION ${PROJECT_VERSION}
                                           SOVERSION ${PROJECT_VERSION_MAJOR})

# Only the C functions are exported, so the libraries inside cannot clash with a program's own copies.
if(APPLE)
  target_link_options(partita_c PRIVATE "LINKER:-exported_symbol,_partita_*")
elseif(NOT WIN32)
  target_link_options(partita_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(partita_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
