// A map's tree, in every format that engines load.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/doom/map.h"

namespace partita::doom {

/// From kGlV2 on, each subsector is a closed clockwise loop.
enum class TreeFormat : std::uint8_t { kVanilla, kDeep, kXnod, kGlV2, kGlV5, kXgln, kXgl2, kXgl3 };

struct Seg {
  std::array<std::uint32_t, 2> vertices{};
  std::uint32_t line = kNoIndex;     ///< None for a miniseg, which only closes a GL subsector.
  std::uint32_t partner = kNoIndex;  ///< In GL formats, the seg that runs the other way.
  std::uint8_t side = 0;
  std::uint16_t angle = 0;  ///< This and `offset` are stored in the vanilla and DeePBSP formats only.
  std::int16_t offset = 0;
};

/// Its sector is that of its first seg that has a line.
struct Subsector {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct NodeBox {
  std::int16_t top = -32768;
  std::int16_t bottom = 32767;
  std::int16_t left = 32767;
  std::int16_t right = -32768;
};

inline constexpr std::uint32_t kSubsectorBit = 1U << 31;

struct TreeNode {
  Point from;
  Point along;
  /// Front (to the right of `along`), then back.
  std::array<NodeBox, 2> boxes{};
  std::array<std::uint32_t, 2> children{};  ///< A node, or a subsector with `kSubsectorBit`.

  /// The child that `at` is in.
  [[nodiscard]] unsigned side_of(Point at) const {
    return along.x * (at.y - from.y) >= along.y * (at.x - from.x) ? 1 : 0;
  }
};

struct NodeTree {
  TreeFormat format = TreeFormat::kVanilla;
  bool is_compressed = false;
  std::uint32_t map_vertices = 0;  ///< So many of `vertices` are the map's own.
  std::vector<Point> vertices{};
  std::vector<Seg> segs{};
  std::vector<Subsector> subsectors{};
  std::vector<TreeNode> nodes{};

  [[nodiscard]] bool is_gl() const { return format >= TreeFormat::kGlV2; }
  [[nodiscard]] std::uint32_t root() const {
    return nodes.empty() ? kSubsectorBit : static_cast<std::uint32_t>(nodes.size() - 1);
  }
  [[nodiscard]] std::uint32_t subsector_at(Point at) const {
    std::uint32_t child = root();
    while (child < kSubsectorBit) child = nodes[child].children[nodes[child].side_of(at)];
    return child - kSubsectorBit;
  }
};

/// "vanilla", "ZNOD", "GL v2"...
[[nodiscard]] std::string format_name(TreeFormat format, bool is_compressed);

enum class NodeKind : std::uint8_t { kPlain, kGl };

/// Empty if the map has no tree of that kind. Otherwise every index is in range, every seg's side has a sidedef, no
/// subsector is empty, and the root reaches each node and subsector once; or it throws an `Error` that names the lump.
[[nodiscard]] std::optional<NodeTree> read_tree(const MapLumps& lumps, const Map& map, NodeKind kind);

/// The first count that its format cannot hold, such as "70000 segs"; or empty.
[[nodiscard]] std::string overflow_of(const NodeTree& tree, const Map& map);

/// SEGS, SSECTORS and NODES; the four GL_ lumps; or, for an X format, one lump with no name. The tree must fit.
[[nodiscard]] std::vector<Lump> tree_lumps(const NodeTree& tree);

}  // namespace partita::doom
