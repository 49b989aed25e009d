target_sources(partita PRIVATE error.cpp files.cpp)
if(WIN32)
  target_sources(partita PRIVATE system_windows.cpp)
  # The macros of windows.h must reach no other file.
  set_source_files_properties(system_windows.cpp TARGET_DIRECTORY partita PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(partita PRIVATE system.cpp)
endif()
