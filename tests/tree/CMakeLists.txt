target_sources(partita_tests PRIVATE builder_test.cpp faults_test.cpp properties_test.cpp solidity_test.cpp tracer_test.cpp worked_faces_test.cpp worked_walls_test.cpp)
