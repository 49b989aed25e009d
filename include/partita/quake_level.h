// Reading a compiled Quake level, BSP29 or BSP2. Each call throws `Error` for a file that it cannot use.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "partita/draw.h"
#include "partita/lightmaps.h"

namespace partita::quake {

/// Looks at the extension only.
[[nodiscard]] bool is_level_file(const std::filesystem::path& path);

/// Counts include brush models.
struct LevelInfo {
  bool is_bsp2 = false;
  std::size_t models = 0;
  std::size_t faces = 0;
  std::size_t nodes = 0;
  std::size_t leaves = 0;
  std::size_t clipnodes = 0;
  std::size_t planes = 0;
  std::size_t vertices = 0;
  std::size_t marksurfaces = 0;
  std::size_t textures = 0;
  /// Those of `textures` that have no pixels.
  std::size_t missing_textures = 0;
  std::size_t entities = 0;
  bool has_visibility = false;
  bool has_light = false;
  std::vector<std::string> bspx_lumps;
  /// A phrase for each limit of the original engine that the level is over, such as "300 models (limit 256)".
  std::vector<std::string> over_limits;
};

[[nodiscard]] LevelInfo level_info(const std::filesystem::path& path);

/// One line for each fault, up to `max_faults`; none if the level is sound (docs/commands.md lists the checks). Damage
/// to the structure is the only fault given, because nothing else can then be read.
[[nodiscard]] std::vector<std::string> level_faults(const std::filesystem::path& path, std::size_t max_faults = 20);

/// Every face, with Z up and with texture coordinates. Each texture is a material, and each model is an object, moved
/// by its entity's origin.
[[nodiscard]] Mesh level_mesh(const std::filesystem::path& path);

/// What a player sees.
struct LevelScene {
  /// As from `level_mesh`, less triggers and models that no entity uses.
  Mesh mesh;
  /// For `RenderOptions::textures`.
  std::vector<Texture> textures;
  /// At the player's start; if there is none, it says only that Z is up.
  Camera camera;
  /// For `RenderOptions::lightmaps`, with the colours of a .lit beside the level. Empty if it has no light.
  Lightmaps lightmaps{};
};

/// `palette` is a palette.lmp, or a .pak that holds one. If it is empty, the folders above the level are searched, and
/// failing that the textures are grey, with a warning.
[[nodiscard]] LevelScene level_scene(const std::filesystem::path& path, const std::filesystem::path& palette = {},
                                     const Context& context = {}, bool with_light = true);

}  // namespace partita::quake
