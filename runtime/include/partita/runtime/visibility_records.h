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

/// A cell: one column of every row. It is an empty leaf of the tree, or a leaf of `VisibilityView::cell_nodes`.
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

struct FragmentRun {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// What touches a cell that was made from occluders.
struct CellContents {
  Boxf box;                     ///< Round the parts of those fragments that are in the cell.
  std::uint32_t first_run = 0;  ///< In `VisibilityView::cell_runs`.
  std::uint32_t run_count = 0;
};

/// A named group of input faces, which a game draws or skips as one.
struct ClusterRecord {
  TextRef name;                  ///< In `VisibilityView::cluster_texts`.
  std::uint32_t first_cell = 0;  ///< In `VisibilityView::cluster_cells`.
  std::uint32_t cell_count = 0;
};

/// All empty in a tree with no visibility.
struct VisibilityView {
  std::span<const VisInfo> info;           ///< One record.
  std::span<const std::uint32_t> columns;  ///< For each leaf of the cells' tree, its place in `leaves`, or kNone.
  std::span<const VisLeaf> leaves;
  std::span<const std::uint64_t> row_starts;  ///< In `rows`; and then where the last one ends.
  std::span<const std::uint8_t> rows;
  std::span<const AreaNode> area_nodes;
  std::span<const std::uint32_t> leaf_areas;
  std::span<const DoorRecord> doors;
  std::span<const char> door_texts;
  std::span<const DoorwayRecord> doorways;
  std::span<const Vec3> doorway_corners;

  /// Cells that were made from occluders have a tree of their own, whose nodes hold no fragments.
  std::span<const Node> cell_nodes{};
  std::span<const Plane> cell_planes{};
  std::span<const CellContents> cell_contents{};  ///< One a column.
  std::span<const FragmentRun> cell_runs{};

  std::span<const ClusterRecord> clusters{};  ///< Optional.
  std::span<const char> cluster_texts{};
  std::span<const std::uint32_t> cluster_cells{};  ///< Columns.
  std::span<const std::uint32_t> face_clusters{};  ///< With clusters, one an input face: its cluster, or kNone.

  /// If not, the cells are the empty leaves of a solid leaf tree.
  [[nodiscard]] bool has_own_cells() const { return !cell_contents.empty(); }
  [[nodiscard]] bool empty() const { return info.empty(); }
  [[nodiscard]] std::uint32_t area_count() const { return empty() ? 0 : info[0].area_count; }
  [[nodiscard]] std::size_t row_bytes() const { return (leaves.size() + 7) / 8; }

  [[nodiscard]] std::span<const std::uint8_t> coded_row(std::uint32_t row) const {
    return {rows.data() + row_starts[row], rows.data() + row_starts[row + 1]};
  }
};

static_assert(sizeof(VisInfo) == 56 && sizeof(VisLeaf) == 28 && sizeof(AreaNode) == 40 && sizeof(DoorRecord) == 12 &&
              sizeof(DoorwayRecord) == 56 && sizeof(CellContents) == 32 && sizeof(ClusterRecord) == 16);

}  // namespace partita
