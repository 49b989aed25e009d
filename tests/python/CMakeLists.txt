find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME Python.Package COMMAND Python::Interpreter -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Python.Package PROPERTIES ENVIRONMENT
                     "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PARTITA_PROGRAM=$<TARGET_FILE:partita_cli>")
