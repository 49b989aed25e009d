// A tree to the same with visibility: cells, portals, rows, areas.
#include <fmt/format.h>

#include "base/parallel.h"
#include "geom/corners.h"
#include "partita/build.h"
#include "partita/error.h"
#include "partita/visibility.h"
#include "vis/areas.h"
#include "vis/face_clusters.h"
#include "vis/leaf_rows.h"
#include "vis/occluder_cells.h"
#include "vis/occluders.h"

namespace partita {
namespace {

struct VisibilityArrays {
  Tree tree;
  VisInfo info{};
  DoorShapes doors{};
  DividedSpace space{};
  LeafRows rows{};

  [[nodiscard]] VisibilityView view() const {
    const auto& [graph, columns, leaves, areas, own] = space;
    return {std::span(&info, 1), columns,          leaves,        rows.table.starts(), rows.table.bytes(),
            areas.nodes,         areas.leaf_areas, doors.records, doors.texts,         areas.doorways,
            areas.corners,       own.nodes,        own.planes,    own.lists.cells,     own.lists.runs};
  }
};

/// Room for an eye that walks round the model.
Box bounds_round(const TreeView& tree) {
  if (tree.info.box.empty()) return {{}, {}};
  const Vec3 size = tree.info.box.size().as<double>();
  const double reach = size[dominant_axis(size)];
  const Vec3 margin{reach, reach, tree.info.dimensions == 2 ? 0 : reach};
  return {tree.info.box.min.as<double>() - margin, tree.info.box.max.as<double>() + margin};
}

/// An empty leaf with neither portal nor fragment is out of bounds, or has no volume, and is no cell.
LeafCells cells_of(const TreeView& tree) {
  LeafCells cells{split_nodes_of(tree), {}, bounds_round(tree), {}};
  std::vector<bool> is_cell;
  for (std::uint32_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
    cells.cell_of_leaf.push_back(tree.leaves[leaf].solid() ? kNone : leaf);
    is_cell.push_back(!tree.leaves[leaf].solid() && tree.leaves[leaf].fragment_count() > 0 && !tree.nodes.empty());
  }
  cells.graph = portals_of_tree(cells.nodes, cells.cell_of_leaf, cells.bounds, tree.info.dimensions);
  for (const PortalGraph::Portal& portal : cells.graph.portals) is_cell[portal.back] = is_cell[portal.front] = true;

  cells.graph.cell_count = 0;
  for (std::size_t leaf = 0; leaf < is_cell.size(); ++leaf)
    cells.cell_of_leaf[leaf] = is_cell[leaf] ? cells.graph.cell_count++ : kNone;
  for (PortalGraph::Portal& portal : cells.graph.portals) {
    portal.back = cells.cell_of_leaf[portal.back];
    portal.front = cells.cell_of_leaf[portal.front];
  }
  return cells;
}

DividedSpace divide_by_leaves(const TreeView& tree, const DoorShapes& doors) {
  LeafCells cells = cells_of(tree);
  DividedSpace space{cells.graph, cells.cell_of_leaf, leaves_of(cells), {}, {}};
  space.areas = find_areas(tree, std::move(cells), doors, space.leaves);
  return space;
}

void warn_of_idle_doors(const TreeView& tree, std::span<const std::uint32_t> idle, const Context& context) {
  if (idle.empty()) return;
  constexpr std::size_t kMostNamed = 40;
  std::string names;
  for (const std::uint32_t door : idle.first(std::min(idle.size(), kMostNamed))) {
    names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", door_name(tree, door));
  }
  if (idle.size() > kMostNamed) names += fmt::format(" and {} more", idle.size() - kMostNamed);
  context.warn(
      fmt::format("closing the {} {} will hide nothing: there is a gap or another way round, or no open space there",
                  idle.size() == 1 ? "door" : "doors", names));
}

void warn_of_solid_glass(const TreeView& tree, const Context& context) {
  for (const Fragment& fragment : tree.fragments) {
    const std::uint32_t material = tree.face_of(fragment).material;
    if (material == kNone || tree.materials[material].color.a >= 1 || tree.is_passable(fragment)) continue;
    return context.warn(
        fmt::format("the material \"{}\" is translucent, but bounds a solid, which stops sight; build with its object "
                    "as --passable, or use --cells occluders",
                    tree.text(tree.materials[material].name)));
  }
}

/// Curved surfaces leave slivers in open air, which take long and hide little.
bool has_few_leaves(const TreeView& tree) {
  const auto empty = static_cast<std::size_t>(std::ranges::count(tree.leaves, false, &Leaf::solid));
  const auto axial = static_cast<std::size_t>(
      std::ranges::count_if(tree.nodes, [&](const Node& node) { return is_axial(tree.plane(node.plane)); }));
  const bool is_curved = tree.info.dimensions == 3 && 4 * axial < tree.nodes.size();
  return empty <= (is_curved ? kMostCurvedLeafCells : kMostLeafCells);
}

bool has_see_through_solid(const TreeView& tree) {
  return std::ranges::any_of(tree.fragments, [&](const Fragment& fragment) {
    return !tree.is_passable(fragment) && is_see_through(tree, fragment);
  });
}

}  // namespace

VisCells cells_for(const TreeView& tree, const VisOptions& options) {
  if (options.cell_budget == 0) throw Error("the budget of cells must be at least 1");
  const bool has_cells = tree.info.kind == TreeKind::kSolidLeaf;
  if (options.cells != VisCells::kLeaves) {
    const bool suits_leaves = options.cells == VisCells::kAuto && has_cells && options.see_through.empty() &&
                              has_few_leaves(tree) && !has_see_through_solid(tree);
    return suits_leaves ? VisCells::kLeaves : VisCells::kOccluders;
  }
  if (!has_cells) {
    throw Error(
        fmt::format("only the leaves of a solid-leaf tree can be cells, and this is a {} tree; build it again with "
                    "--tree solid-leaf",
                    name_of(tree.info.kind)));
  }
  if (!options.see_through.empty()) throw Error("only cells from occluders can see through a face that bounds a solid");
  return VisCells::kLeaves;
}

Tree with_visibility(const Tree& tree, const VisOptions& options, std::span<const Door> doors, const Context& context) {
  const bool from_leaves = cells_for(tree, options) == VisCells::kLeaves;
  const auto arrays = std::make_shared<VisibilityArrays>(VisibilityArrays{tree});
  arrays->doors = door_shapes(tree, doors);
  if (from_leaves) warn_of_solid_glass(tree, context);
  arrays->info.bounds = bounds_round(tree);
  DividedSpace& space = arrays->space;
  with_threads(context, [&] {
    space = from_leaves ? divide_by_leaves(tree, arrays->doors)
                        : divide_by_occluders(tree, arrays->info.bounds, arrays->doors, options);
    arrays->rows = leaf_rows(compute_visibility(space.graph, options, context), space.leaves, context);
  });
  space.graph = {};
  arrays->doors.pieces.clear();
  arrays->info.area_count = space.areas.count;
  arrays->info.sight_rows = arrays->rows.sight_rows;

  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `arrays` keeps the rest.
  view.visibility = arrays->view();
  warn_of_idle_doors(view, space.areas.idle_doors, context);
  return with_clusters_of(tree.visibility, {view, arrays});
}

}  // namespace partita
