// Whether one place may see or hear another. The answer is true whenever the tree cannot tell: if it has no
// visibility, or if either place is in solid space or far outside it. Nothing here allocates or recurses.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "partita/runtime/locate.h"

namespace partita {

enum class RowStatus { kOk, kTruncated, kBadRun, kTooLong };

/// Expands a zero-run coded row, which must fill `row` exactly. Safe on untrusted bytes. After a failure, `row` is
/// unspecified.
[[nodiscard]] RowStatus decode_row(std::span<const std::uint8_t> coded, std::span<std::uint8_t> row) noexcept;

/// From the potentially visible set, with every door open. To ask much of one eye, use a `Sight`. Cells that were
/// made from occluders say nothing of leaves: ask about points.
[[nodiscard]] bool sees(const TreeView& tree, std::uint32_t leaf, std::uint32_t other_leaf) noexcept;
[[nodiscard]] bool sees(const TreeView& tree, Vec3 point, Vec3 other_point) noexcept;

/// From the potentially hearable set: whether some leaf sees both.
[[nodiscard]] bool hears(const TreeView& tree, std::uint32_t leaf, std::uint32_t other_leaf) noexcept;
[[nodiscard]] bool hears(const TreeView& tree, Vec3 point, Vec3 other_point) noexcept;

/// Areas are what doors divide the empty space into. kNone where the tree cannot tell.
[[nodiscard]] std::uint32_t locate_area(const TreeView& tree, Vec3 point) noexcept;

[[nodiscard]] inline std::string_view door_name(const TreeView& tree, std::uint32_t door) noexcept {
  const TextRef name = tree.visibility.doors[door].name;
  return {tree.visibility.door_texts.data() + name.first, name.size};
}

/// The first door of that name, or kNone.
[[nodiscard]] std::uint32_t find_door(const TreeView& tree, std::string_view name) noexcept;

/// Clusters are named groups of faces; see `Sight::sees_cluster`. A tree may have none.
[[nodiscard]] inline std::uint32_t cluster_count(const TreeView& tree) noexcept {
  return static_cast<std::uint32_t>(tree.visibility.clusters.size());
}

[[nodiscard]] inline std::string_view cluster_name(const TreeView& tree, std::uint32_t cluster) noexcept {
  const TextRef name = tree.visibility.clusters[cluster].name;
  return {tree.visibility.cluster_texts.data() + name.first, name.size};
}

/// kNone for an input face that is in no cluster.
[[nodiscard]] inline std::uint32_t cluster_of_face(const TreeView& tree, std::uint32_t face) noexcept {
  return face < tree.visibility.face_clusters.size() ? tree.visibility.face_clusters[face] : kNone;
}

namespace detail {

/// Returns `use(the tree whose leaves are the cells)`.
template <class Use>
auto with_cell_tree(const TreeView& tree, Use&& use) {
  if (!tree.visibility.has_own_cells()) return use(tree);
  TreeView cells;
  cells.info = tree.info;
  cells.nodes = tree.visibility.cell_nodes;
  cells.planes = tree.visibility.cell_planes;
  return use(cells);
}

/// More than rounding can have moved a door or a portal.
inline double sight_margin(const TreeView& tree) { return 32 * tree.info.step; }

/// Where a point is, as far as visibility knows.
struct Whereabouts {
  std::uint32_t column = kNone;
  std::uint32_t area = kNone;
};

Whereabouts whereabouts_of(const TreeView& tree, Vec3 point) noexcept;
bool is_within_bounds(const TreeView& tree, Vec3 local) noexcept;

}  // namespace detail
}  // namespace partita
