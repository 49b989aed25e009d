// Compiled here because the shared library, with the image decoders that it loads, adds 1 ms to every start.
#include <fstream>  // Its writer needs this, but leaves it out along with the file system.

#define TINYGLTF_IMPLEMENTATION
#include "formats/gltf/tinygltf.h"
