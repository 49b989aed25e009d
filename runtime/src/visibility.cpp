#include "partita/runtime/visibility.h"

#include <algorithm>

namespace partita {
namespace {

/// The row must be sound, and have such a column.
bool coded_row_has(std::span<const std::uint8_t> coded, std::uint32_t column) {
  std::size_t bytes_before = column / 8;
  for (const std::uint8_t* token = coded.data();; ++token) {
    const std::uint8_t byte = *token;
    const std::size_t count = byte == 0 ? *++token : 1;
    if (bytes_before < count) return (byte >> column % 8 & 1) != 0;
    bytes_before -= count;
  }
}

bool are_joined(const TreeView& tree, std::uint32_t VisLeaf::*row, std::uint32_t column, std::uint32_t other) {
  if (column == kNone || other == kNone) return true;
  // Rows are mutual, so the search can be for the earlier column.
  const VisLeaf& later = tree.visibility.leaves[std::max(column, other)];
  return coded_row_has(tree.visibility.coded_row(later.*row), std::min(column, other));
}

std::uint32_t column_of(const TreeView& tree, std::uint32_t leaf) {
  const VisibilityView& vis = tree.visibility;
  return leaf < vis.columns.size() && !vis.has_own_cells() ? vis.columns[leaf] : kNone;
}

std::uint32_t column_at(const TreeView& tree, Vec3 point) {
  if (!detail::is_within_bounds(tree, tree.to_local(point))) return kNone;
  const auto locate = [&](const TreeView& cells) { return locate_leaf(cells, point); };
  return tree.visibility.columns[detail::with_cell_tree(tree, locate)];
}

}  // namespace

RowStatus decode_row(std::span<const std::uint8_t> coded, std::span<std::uint8_t> row) noexcept {
  std::ranges::fill(row, std::uint8_t{0});
  std::size_t read = 0;
  for (std::size_t written = 0; written < row.size();) {
    if (read == coded.size()) return RowStatus::kTruncated;
    if (const std::uint8_t byte = coded[read++]; byte != 0) {
      row[written++] = byte;
      continue;
    }
    if (read == coded.size()) return RowStatus::kTruncated;
    const std::size_t zeros = coded[read++];
    if (zeros == 0 || zeros > row.size() - written) return RowStatus::kBadRun;
    written += zeros;
  }
  return read == coded.size() ? RowStatus::kOk : RowStatus::kTooLong;
}

bool sees(const TreeView& tree, std::uint32_t leaf, std::uint32_t other_leaf) noexcept {
  return are_joined(tree, &VisLeaf::sight_row, column_of(tree, leaf), column_of(tree, other_leaf));
}

bool sees(const TreeView& tree, Vec3 point, Vec3 other_point) noexcept {
  return are_joined(tree, &VisLeaf::sight_row, column_at(tree, point), column_at(tree, other_point));
}

bool hears(const TreeView& tree, std::uint32_t leaf, std::uint32_t other_leaf) noexcept {
  return are_joined(tree, &VisLeaf::hearing_row, column_of(tree, leaf), column_of(tree, other_leaf));
}

bool hears(const TreeView& tree, Vec3 point, Vec3 other_point) noexcept {
  return are_joined(tree, &VisLeaf::hearing_row, column_at(tree, point), column_at(tree, other_point));
}

std::uint32_t locate_area(const TreeView& tree, Vec3 point) noexcept {
  return detail::whereabouts_of(tree, point).area;
}

std::uint32_t find_door(const TreeView& tree, std::string_view name) noexcept {
  for (std::uint32_t door = 0; door < tree.visibility.doors.size(); ++door) {
    if (door_name(tree, door) == name) return door;
  }
  return kNone;
}

bool detail::is_within_bounds(const TreeView& tree, Vec3 local) noexcept {
  if (tree.visibility.empty()) return false;
  const Box& bounds = tree.visibility.info[0].bounds;
  const auto is_within = [&](int axis) { return local[axis] >= bounds.min[axis] && local[axis] <= bounds.max[axis]; };
  return is_within(0) && is_within(1) && (tree.info.dimensions == 2 || is_within(2));
}

detail::Whereabouts detail::whereabouts_of(const TreeView& tree, Vec3 point) noexcept {
  const std::uint32_t column = column_at(tree, point);
  if (column == kNone) return {};
  Slot slot = tree.visibility.leaves[column].areas_root;
  while (!is_leaf(slot)) {
    const AreaNode& node = tree.visibility.area_nodes[static_cast<std::size_t>(slot)];
    slot = node.plane.distance(tree.to_local(point)) >= 0 ? node.front : node.back;
  }
  return {column, leaf_of(slot)};
}

}  // namespace partita
