// What a glTF file has that a `Mesh` cannot hold.
#pragma once

#include <filesystem>
#include <string>

namespace partita {

/// Such as "animations, normal maps"; empty if there is nothing.
[[nodiscard]] std::string unread_gltf_parts(const std::filesystem::path& path, bool keeps_lights);

}  // namespace partita
