find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# The library does the work. This is one unit, lightly optimised, because pybind11's headers take long to compile.
pybind11_add_module(partita_python MODULE NO_EXTRAS call.cpp compilers.cpp module.cpp pictures.cpp solids.cpp trees.cpp)
target_link_libraries(partita_python PRIVATE partita_internal)
target_compile_definitions(partita_python PRIVATE PARTITA_VERSION="${PROJECT_VERSION}")
target_compile_options(partita_python PRIVATE $<$<CONFIG:Release>:-O1>)
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  set_target_properties(partita_python PROPERTIES UNITY_BUILD ON)
endif()
target_link_options(partita_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# With build/release/python on PYTHONPATH, the package works without being installed.
set(package ${PROJECT_BINARY_DIR}/python/partita)
set_target_properties(partita_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/partita partita/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/partita/${module} ${package}/${module} SYMBOLIC COPY_ON_ERROR)
endforeach()

install(TARGETS partita_python LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
