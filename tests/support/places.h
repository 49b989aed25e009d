// Where this checkout and its programs are, and how they were built. Only places.cpp is compiled with these, so every
// other file can serve any checkout and any build.
#pragma once

namespace partita::test {

extern const char* const kSourceFolder;
extern const char* const kProgram;
/// The outside checkers; empty if they are absent.
extern const char* const kMeshcheck;
extern const char* const kQuakecheck;
extern const char* const kWadcheck;
/// A build with sanitizers leaves the largest inputs, and most seeds, to the optimised one.
extern const bool kIsOptimised;

}  // namespace partita::test

#define PARTITA_SOURCE_DIR partita::test::kSourceFolder
#define PARTITA_PROGRAM partita::test::kProgram
