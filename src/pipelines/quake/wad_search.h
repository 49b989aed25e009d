// Finds the WADs that a map lists, though their paths were written on another computer.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "formats/quake/map.h"

namespace partita::quake {

struct WadSearch {
  /// In the map's order.
  std::vector<std::filesystem::path> found;
  /// As the map spells them.
  std::vector<std::string> missing;
  /// In the order of the search.
  std::vector<std::filesystem::path> folders;
};

/// docs/quake.md gives the rules.
[[nodiscard]] WadSearch find_wads(const std::filesystem::path& map_path, const Entity& world,
                                  std::span<const std::filesystem::path> first_folders);

}  // namespace partita::quake
