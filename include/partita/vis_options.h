// How visibility is computed, for levels and trees alike.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace partita {

/// No mode hides what can be seen. They differ in how much they keep that cannot.
enum class VisMode : std::uint8_t { kFast, kDefault, kTight };

/// What the cells of a tree's visibility are.
enum class VisCells : std::uint8_t {
  kAuto,       ///< kLeaves for a solid leaf tree with few enough empty leaves, and no solid that can be seen through.
  kLeaves,     ///< The empty leaves of a solid leaf tree.
  kOccluders,  ///< The space between the largest opaque faces, which stop sight from both sides. For any tree.
};

inline constexpr std::uint32_t kMostLeafCells = 30'000;
/// The limit when under a quarter of the nodes lie along the axes.
inline constexpr std::uint32_t kMostCurvedLeafCells = 1024;

struct VisOptions {
  VisMode mode = VisMode::kDefault;
  /// Neighbouring cells are merged until this many are left, or no portal joins any two. 0 merges none.
  std::uint32_t max_cells = 0;

  // The rest is for trees, and not for Quake levels.
  VisCells cells = VisCells::kAuto;
  /// Occluders divide space into at most this many convex tiles, and each room of a tile is a cell. More hide more, and
  /// take longer.
  std::uint32_t cell_budget = 512;
  /// Materials and objects that are no occluders, such as cut-out leaves and things that move. Nor are doors, passable
  /// faces and translucent ones.
  std::vector<std::string> see_through{};
};

}  // namespace partita
