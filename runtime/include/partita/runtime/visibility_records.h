// The records that say which leaves may see which, byte for byte as a .pbsp file holds them (docs/pbsp.md).
#pragma once

#include <cstdint>
#include <span>

#include "partita/runtime/records.h"

namespace partita {

struct VisInfo {
  Box bounds;  ///< Nothing is known of sight from or to a point outside.
  std::uint32_t area_count = 0;
  std::uint32_t sight_rows = 0;  ///< The distinct rows of the PVS. Rows that only the PHS uses follow them.
};

/// An empty leaf: one column of every row.
struct VisLeaf {
  std::uint32_t leaf = 0;
  std::int32_t parent = kNoParent;
  std::uint32_t sight_row = 0;
  std::uint32_t hearing_row = 0;
  /// Finds the area of a point in the leaf: an `AreaNode`'s index, or -1 - k for area k.
  Slot areas_root = 0;
  /// A run of `VisibilityView::leaf_areas`: the leaf is seen if one of these is.
  std::uint32_t first_area = 0;
  std::uint32_t area_count = 0;
};

/// Divides a leaf that a door runs through. Its children are as `VisLeaf::areas_root`, and come after it.
struct AreaNode {
  Plane plane;
  Slot front = 0;
  Slot back = 0;
};

struct DoorRecord {
  TextRef name;                  ///< In `VisibilityView::door_texts`.
  std::uint32_t object = kNone;  ///< The object whose fragments are this door, if it has any.
};

/// A convex piece of a door that joins two areas. It is listed once from each, in the order of `from`.
struct DoorwayRecord {
  Plane plane;
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t door = 0;
  std::uint32_t first_corner = 0;
  std::uint32_t corner_count = 0;
  std::uint32_t unused = 0;
};

/// All empty in a tree with no visibility.
struct VisibilityView {
  std::span<const VisInfo> info;           ///< One record.
  std::span<const std::uint32_t> columns;  ///< For each leaf of the tree, its place in `leaves`, or kNone.
  std::span<const VisLeaf> leaves;
  std::span<const std::uint64_t> row_starts;  ///< In `rows`; and then where the last one ends.
  std::span<const std::uint8_t> rows;
  std::span<const AreaNode> area_nodes;
  std::span<const std::uint32_t> leaf_areas;
  std::span<const DoorRecord> doors;
  std::span<const char> door_texts;
  std::span<const DoorwayRecord> doorways;
  std::span<const Vec3> doorway_corners;

  [[nodiscard]] bool empty() const { return info.empty(); }
  [[nodiscard]] std::uint32_t area_count() const { return empty() ? 0 : info[0].area_count; }
  [[nodiscard]] std::size_t row_bytes() const { return (leaves.size() + 7) / 8; }

  [[nodiscard]] std::span<const std::uint8_t> coded_row(std::uint32_t row) const {
    return {rows.data() + row_starts[row], rows.data() + row_starts[row + 1]};
  }
};

static_assert(sizeof(VisInfo) == 56 && sizeof(VisLeaf) == 28 && sizeof(AreaNode) == 40 && sizeof(DoorRecord) == 12 &&
              sizeof(DoorwayRecord) == 56);

}  // namespace partita
