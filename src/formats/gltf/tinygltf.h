// tinygltf as we build it. Include this, never <tiny_gltf.h>.
#pragma once

#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
// Debian's Draco holds another version of tinygltf, and so may a program that links us.
#define tinygltf partita_tinygltf  // NOLINT(readability-identifier-naming): it renames a namespace.

#include <tiny_gltf.h>

namespace tinygltf {

std::string base64_encode(const unsigned char* bytes, unsigned size);

}  // namespace tinygltf
