#include <algorithm>

#include "validate.h"

namespace partita::detail {
namespace {

bool is_run_of(std::uint64_t first, std::uint64_t count, std::size_t size) { return first + count <= size; }
bool is_finite_plane(const Plane& plane) { return is_finite(plane.normal) && std::isfinite(plane.offset); }

std::span<const Node> nodes_of_cells(const TreeView& tree) {
  return tree.visibility.has_own_cells() ? tree.visibility.cell_nodes : tree.nodes;
}

PbspFault check_counts(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  if (vis.info.size() != 1) return {kWrongCount, "visinfo"};
  if (vis.has_own_cells() ? vis.cell_contents.size() != vis.leaves.size()
                          : tree.info.kind != TreeKind::kSolidLeaf || !vis.cell_nodes.empty()) {
    return {kWrongCount, "cellinfo"};
  }
  if (!is_finite(vis.info[0].bounds.min) || !is_finite(vis.info[0].bounds.max)) return {kNotFinite, "visinfo"};
  // Scratch memory is sized by this count, so the file must be as large as it suggests.
  if (vis.area_count() > vis.leaf_areas.size()) return {"there are more areas than the leaves have", "visinfo"};
  if (vis.info[0].sight_rows >= vis.row_starts.size()) return {kWrongCount, "rowstart"};
  if (vis.columns.size() != nodes_of_cells(tree).size() + 1) return {kWrongCount, "columns"};
  return {};
}

/// Reads the row without expanding it, so that the time is in proportion to the file.
const char* judge_row(std::span<const std::uint8_t> coded, std::size_t columns) {
  std::uint64_t bytes = 0;
  std::uint8_t last = 0;
  for (std::size_t i = 0; i < coded.size(); ++i) {
    last = coded[i];
    if (last == 0 && (++i == coded.size() || coded[i] == 0)) return "a run of zeros has no length";
    bytes += last == 0 ? coded[i] : 1;
  }
  if (bytes != (columns + 7) / 8) return "the row has the wrong length";
  return columns % 8 != 0 && last >> columns % 8 != 0 ? "the row has a flag past the last leaf" : nullptr;
}

PbspFault check_rows(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  const auto judge_start = [&](std::uint64_t start, std::size_t row) {
    return start <= vis.rows.size() && (row == 0 || start >= vis.row_starts[row - 1]) ? nullptr : "it is out of range";
  };
  if (const PbspFault fault = first_fault("rowstart", vis.row_starts, judge_start)) return fault;
  return first_fault("rows", vis.row_starts.subspan(1), [&](std::uint64_t /*end*/, std::size_t row) {
    return judge_row(vis.coded_row(static_cast<std::uint32_t>(row)), vis.leaves.size());
  });
}

/// Whether `slot` is an area, or an area node after `after`.
bool leads_on(const VisibilityView& vis, Slot slot, std::int64_t after) {
  if (is_leaf(slot)) return leaf_of(slot) < vis.area_count();
  return slot > after && static_cast<std::size_t>(slot) < vis.area_nodes.size();
}

bool is_parent_of_leaf(const TreeView& tree, std::int32_t parent, std::uint32_t leaf) {
  const std::span<const Node> nodes = nodes_of_cells(tree);
  if (nodes.empty()) return parent == kNoParent;
  if (parent < 0 || static_cast<std::size_t>(parent) >= nodes.size()) return false;
  const Node& node = nodes[static_cast<std::size_t>(parent)];
  return node.front == slot_of_leaf(leaf) || node.back == slot_of_leaf(leaf);
}

PbspFault check_columns(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  const auto judge_column = [&](std::uint32_t column, std::size_t leaf) {
    const bool agrees =
        column == kNone || (column < vis.leaves.size() && (vis.has_own_cells() || vis.leaves[column].leaf == leaf));
    return agrees ? nullptr : "its column is another leaf's";
  };
  if (const PbspFault fault = first_fault("columns", vis.columns, judge_column)) return fault;
  std::uint64_t next_area = 0;
  return first_fault("visleaf", vis.leaves, [&](const VisLeaf& leaf, std::size_t column) -> const char* {
    if (leaf.leaf >= vis.columns.size() || vis.columns[leaf.leaf] != column) return "its leaf has another column";
    if (!is_parent_of_leaf(tree, leaf.parent, leaf.leaf)) return "its parent does not list it";
    if (std::max(leaf.sight_row, leaf.hearing_row) >= vis.row_starts.size() - 1) return "a row is out of range";
    if (leaf.first_area != next_area) return "its areas do not follow the last leaf's";
    next_area += leaf.area_count;
    return next_area <= vis.leaf_areas.size() && leads_on(vis, leaf.areas_root, -1) ? nullptr
                                                                                    : "its areas are out of range";
  });
}

PbspFault check_areas(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  const auto judge_area = [&](std::uint32_t area, std::size_t) {
    return area < vis.area_count() ? nullptr : "it is out of range";
  };
  if (const PbspFault fault = first_fault("leafarea", vis.leaf_areas, judge_area)) return fault;
  return first_fault("areanode", vis.area_nodes, [&](const AreaNode& node, std::size_t index) -> const char* {
    if (!is_finite_plane(node.plane)) return kNotFinite;
    const auto self = static_cast<std::int64_t>(index);
    return leads_on(vis, node.front, self) && leads_on(vis, node.back, self) ? nullptr : "a child is out of range";
  });
}

PbspFault check_doors(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  const auto judge_door = [&](const DoorRecord& door, std::size_t) -> const char* {
    if (!is_run_of(door.name.first, door.name.size, vis.door_texts.size())) return "its name is out of range";
    return door.object == kNone || door.object < tree.objects.size() ? nullptr : "its object is out of range";
  };
  const auto judge_corner = [](Vec3 corner, std::size_t) { return is_finite(corner) ? nullptr : kNotFinite; };
  if (const PbspFault fault = first_fault("doors", vis.doors, judge_door)) return fault;
  if (const PbspFault fault = first_fault("doorvert", vis.doorway_corners, judge_corner)) return fault;
  return first_fault("doorways", vis.doorways, [&](const DoorwayRecord& way, std::size_t index) -> const char* {
    if (!is_finite_plane(way.plane)) return kNotFinite;
    if (std::max(way.from, way.to) >= vis.area_count()) return "an area is out of range";
    if (index > 0 && way.from < vis.doorways[index - 1].from) return "it is out of order";
    if (way.door >= vis.doors.size()) return "its door is out of range";
    const bool has_corners =
        way.corner_count > 0 && is_run_of(way.first_corner, way.corner_count, vis.doorway_corners.size());
    return has_corners ? nullptr : "its corners are out of range";
  });
}

PbspFault check_own_cells(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  if (!vis.has_own_cells()) return {};
  TreeView cells;
  cells.info.depth = static_cast<std::uint32_t>(vis.cell_nodes.size());
  cells.nodes = vis.cell_nodes;
  cells.planes = vis.cell_planes;
  if (PbspFault fault = check_structure(cells)) {
    fault.section = std::string_view(fault.section) == "planes" ? "cellcuts" : "cellnode";
    return fault;
  }
  const auto judge_run = [&](FragmentRun run, std::size_t) {
    return run.first < run.end && run.end <= tree.fragments.size() ? nullptr : "it is out of range";
  };
  if (const PbspFault fault = first_fault("cellruns", vis.cell_runs, judge_run)) return fault;
  std::uint64_t next_run = 0;
  return first_fault("cellinfo", vis.cell_contents, [&](const CellContents& cell, std::size_t) -> const char* {
    if (!is_finite(cell.box.min) || !is_finite(cell.box.max)) return kNotFinite;
    if (cell.first_run != next_run) return "its runs do not follow the last cell's";
    next_run += cell.run_count;
    return next_run <= vis.cell_runs.size() ? nullptr : "its runs are out of range";
  });
}

PbspFault check_clusters(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  if (vis.face_clusters.size() != (vis.clusters.empty() ? 0 : tree.info.input_faces)) return {kWrongCount, "faceclus"};
  const auto judge_face = [&](std::uint32_t cluster, std::size_t) {
    return cluster == kNone || cluster < vis.clusters.size() ? nullptr : "it is out of range";
  };
  const auto judge_column = [&](std::uint32_t column, std::size_t) {
    return column < vis.leaves.size() ? nullptr : "it is out of range";
  };
  if (const PbspFault fault = first_fault("faceclus", vis.face_clusters, judge_face)) return fault;
  if (const PbspFault fault = first_fault("cluscell", vis.cluster_cells, judge_column)) return fault;
  std::uint64_t next_cell = 0;
  return first_fault("clusters", vis.clusters, [&](const ClusterRecord& cluster, std::size_t) -> const char* {
    if (!is_run_of(cluster.name.first, cluster.name.size, vis.cluster_texts.size())) return "its name is out of range";
    if (cluster.first_cell != next_cell) return "its cells do not follow the last cluster's";
    next_cell += cluster.cell_count;
    return next_cell <= vis.cluster_cells.size() ? nullptr : "its cells are out of range";
  });
}

}  // namespace

PbspFault check_visibility(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  if (vis.empty() && vis.columns.empty() && vis.leaves.empty() && vis.doors.empty() && vis.doorways.empty() &&
      !vis.has_own_cells() && vis.clusters.empty() && vis.face_clusters.empty()) {
    return {};
  }
  for (const auto check :
       {check_counts, check_own_cells, check_rows, check_columns, check_areas, check_doors, check_clusters}) {
    if (const PbspFault fault = check(tree)) return fault;
  }
  return {};
}

}  // namespace partita::detail
