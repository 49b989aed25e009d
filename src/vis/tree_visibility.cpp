// A solid leaf tree to the same with visibility: portals, rows, areas.
#include <fmt/format.h>

#include "base/parallel.h"
#include "partita/build.h"
#include "partita/error.h"
#include "partita/visibility.h"
#include "vis/areas.h"
#include "vis/face_clusters.h"
#include "vis/leaf_rows.h"

namespace partita {
namespace {

struct VisibilityArrays {
  Tree tree;
  VisInfo info{};
  std::vector<std::uint32_t> columns{};
  std::vector<VisLeaf> leaves{};
  LeafRows rows{};
  DoorShapes doors{};
  Areas areas{};

  [[nodiscard]] VisibilityView view() const {
    return {std::span(&info, 1), columns,       leaves,      rows.table.starts(), rows.table.bytes(), areas.nodes,
            areas.leaf_areas,    doors.records, doors.texts, areas.doorways,      areas.corners};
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
  LeafCells cells{{}, {}, bounds_round(tree), {}};
  for (const Node& node : tree.nodes) cells.nodes.push_back({tree.plane(node.plane), node.front, node.back});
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

std::vector<VisLeaf> leaves_of(const LeafCells& cells) {
  std::vector<VisLeaf> leaves(cells.graph.cell_count);
  for (std::size_t node = 0; node < cells.nodes.size(); ++node) {
    for (const Slot child : {cells.nodes[node].front, cells.nodes[node].back}) {
      if (!is_leaf(child) || cells.cell_of_leaf[leaf_of(child)] == kNone) continue;
      leaves[cells.cell_of_leaf[leaf_of(child)]] = {.leaf = leaf_of(child), .parent = static_cast<std::int32_t>(node)};
    }
  }
  return leaves;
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

/// A passable face has fragments that face both ways, and a solid one's all face one way.
void warn_of_solid_glass(const TreeView& tree, const Context& context) {
  std::vector<std::pair<std::uint32_t, PlaneRef>> sides;
  for (const Fragment& fragment : tree.fragments) {
    const std::uint32_t material = tree.face_of(fragment).material;
    if (material != kNone && tree.materials[material].color.a < 1) sides.emplace_back(fragment.face, fragment.plane);
  }
  std::ranges::sort(sides);
  for (const std::pair<std::uint32_t, PlaneRef>& side : sides) {
    if (std::ranges::binary_search(sides, std::pair(side.first, side.second ^ 1))) continue;
    return context.warn(
        fmt::format("the material \"{}\" is translucent, but bounds a solid, which stops sight; build with its object "
                    "as --passable",
                    tree.text(tree.materials[tree.faces[side.first].material].name)));
  }
}

}  // namespace

Tree with_visibility(const Tree& tree, const VisOptions& options, std::span<const Door> doors, const Context& context) {
  if (tree.info.kind != TreeKind::kSolidLeaf) {
    throw Error(
        fmt::format("visibility needs a solid-leaf tree, and this is a {} tree; build it again with --tree solid-leaf",
                    name_of(tree.info.kind)));
  }
  const auto arrays = std::make_shared<VisibilityArrays>(VisibilityArrays{tree});
  arrays->doors = door_shapes(tree, doors);
  warn_of_solid_glass(tree, context);
  with_threads(context, [&] {
    LeafCells cells = cells_of(tree);
    arrays->info.bounds = cells.bounds;
    arrays->columns = cells.cell_of_leaf;
    arrays->leaves = leaves_of(cells);
    arrays->rows = leaf_rows(compute_visibility(cells.graph, options, context), arrays->leaves, context);
    arrays->areas = find_areas(tree, std::move(cells), arrays->doors, arrays->leaves);
  });
  arrays->doors.pieces.clear();
  arrays->info.area_count = arrays->areas.count;
  arrays->info.sight_rows = arrays->rows.sight_rows;

  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `arrays` keeps the rest.
  view.visibility = arrays->view();
  warn_of_idle_doors(view, arrays->areas.idle_doors, context);
  return with_clusters_of(tree.visibility, {view, arrays});
}

}  // namespace partita
