// Lightmaps for a compiled Quake level (docs/light.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "partita/context.h"

namespace partita::quake {

/// A key of worldspawn that `LightOptions::world_keys` may hold.
struct WorldKey {
  enum Kind : std::uint8_t { kNumbers, kSwitch, kUnhonoured };

  /// In lower case, with no leading underscore.
  std::string_view name;
  Kind kind = kNumbers;
};

[[nodiscard]] std::span<const WorldKey> world_keys();
/// By any spelling that light takes. Null if there is none.
[[nodiscard]] const WorldKey* world_key_called(std::string_view name);

struct LightOptions {
  /// A quick look: fewer rays, and rougher shadows.
  bool draft = false;
  /// Rays each way for a luxel that a shadow's edge crosses.
  std::uint32_t oversampling = 1;
  /// Blurs the lightmaps by this many of those rays each way.
  std::uint32_t blur = 0;
  /// Suns for each penumbra and each sky dome.
  std::uint32_t sun_samples = 100;
  /// How far apart the lights on a `_surface` texture are.
  double surface_spacing = 128;
  /// If false, only the sky and the minimum light count.
  bool use_light_entities = true;
  /// Worldspawn keys and their values, which take the place of the level's own.
  std::vector<std::pair<std::string, std::string>> world_keys{};
  /// A palette.lmp, or the .pak that holds it, for the colours of textures. If empty, it is sought in and above each
  /// of `game_folders`, and then above the level.
  std::filesystem::path palette{};
  std::vector<std::filesystem::path> game_folders{};

  /// Write colours to a .lit beside the level, even if all light is white.
  bool always_lit = false;
  /// Store colours in the level, as the BSPX lump `RGBLIGHTING`.
  bool bspx_lit = false;
  /// Only give each switchable light its style.
  bool only_entities = false;
};

struct LightResult {
  std::uint32_t lit_faces = 0;
  std::uint64_t luxels = 0;
  /// With those that surfaces and soft shadows make.
  std::uint32_t lamps = 0;
  std::uint32_t suns = 0;
  /// Of the lighting lump.
  std::uint64_t bytes = 0;
  bool wrote_lit = false;
  /// It had been lit before, and has kept no keys of groups or detail: any that its map had are lost.
  bool lacks_face_keys = false;
  double read_seconds = 0;
  double write_seconds = 0;
};

/// Replaces the level's lightmaps, and writes or removes the .lit beside it. A faulty light gets a warning, and the
/// rest is lit. After an `Error` the level is as it was.
LightResult light(const std::filesystem::path& level, const LightOptions& options = {}, const Context& context = {});

}  // namespace partita::quake
