// Pictures of Doom maps, through their own nodes (docs/pictures.md). If those are absent or stale, new ones are built
// in memory.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "partita/context.h"
#include "partita/image.h"
#include "partita/runtime/math.h"

namespace partita::doom {

struct PictureOptions {
  /// The map's name; by default the first.
  std::string map{};
  /// Has the textures and the palette that the WAD lacks.
  std::filesystem::path iwad{};
  /// Each from 1 to 16384. The view is 90 degrees wide, and a plan fits inside.
  std::uint32_t width = 1280;
  std::uint32_t height = 800;
  /// By default the start of player 1.
  std::optional<Vec2> eye{};
  /// By default 41 above the floor.
  std::optional<double> eye_height{};
  /// The eye turns to this, and stays level. By default it has the player's angle.
  std::optional<Vec2> target{};
};

/// These throw `Error`.
[[nodiscard]] Image first_person_view(const std::filesystem::path& wad, const PictureOptions& options = {},
                                      const Context& context = {});
[[nodiscard]] std::string plan_svg(const std::filesystem::path& wad, const PictureOptions& options = {},
                                   const Context& context = {});

}  // namespace partita::doom
