// Where this checkout and its programs are. Only places.cpp is compiled with these paths, so a compiler cache serves
// every other file to every checkout.
#pragma once

namespace partita::test {

extern const char* const kSourceFolder;
extern const char* const kProgram;
/// The outside checkers; empty if they are absent.
extern const char* const kMeshcheck;
extern const char* const kQuakecheck;
extern const char* const kWadcheck;

}  // namespace partita::test

#define PARTITA_SOURCE_DIR partita::test::kSourceFolder
#define PARTITA_PROGRAM partita::test::kProgram
