#include "support/places.h"

namespace partita::test {

const char* const kSourceFolder = PATH_OF_SOURCE;
const char* const kProgram = PATH_OF_PROGRAM;
const char* const kMeshcheck = PATH_OF_MESHCHECK;
const char* const kQuakecheck = PATH_OF_QUAKECHECK;
const char* const kWadcheck = PATH_OF_WADCHECK;
#ifdef NDEBUG
const bool kIsOptimised = true;
#else
const bool kIsOptimised = false;
#endif

}  // namespace partita::test
