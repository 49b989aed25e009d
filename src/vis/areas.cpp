#include "vis/areas.h"

#include <algorithm>
#include <numeric>

#include "base/groups.h"

namespace partita {
namespace {

template <class T>
void sort_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

class CellGroups {
 public:
  explicit CellGroups(std::size_t cells) : groups_(cells), is_roomy_(cells) {}

  std::uint32_t head_of(std::uint32_t cell) { return groups_.head_of(cell); }

  void join(const PortalGraph::Portal& portal) {
    const bool is_either_roomy = is_roomy(portal.back) || is_roomy(portal.front);
    groups_.join(portal.back, portal.front);
    is_roomy_[head_of(portal.back)] = is_either_roomy;
  }

  void mark_roomy(const PortalGraph::Portal& portal) {
    is_roomy_[head_of(portal.back)] = is_roomy_[head_of(portal.front)] = true;
  }
  bool is_roomy(std::uint32_t cell) { return is_roomy_[head_of(cell)]; }

 private:
  Groups groups_;
  std::vector<bool> is_roomy_;
};

class AreaFinder {
 public:
  AreaFinder(const TreeView& tree, LeafCells cells, const DoorShapes& doors, std::span<VisLeaf> leaves)
      : tree_(tree), cells_(std::move(cells)), doors_(doors), leaves_(leaves), margin_(detail::sight_margin(tree)) {
    for (const VisLeaf& leaf : leaves) leaf_of_cell_.push_back(leaf.leaf);
    for (std::uint32_t leaf = 0; leaf < cells_.cell_of_leaf.size(); ++leaf) roots_.push_back(slot_of_leaf(leaf));
  }

  Areas find() && {
    for (const DoorPiece& piece : doors_.pieces) cut_cells_along(piece);
    if (leaf_of_cell_.size() > leaves_.size()) remake_portals();
    join_cells();
    list_doorways();
    std::vector<Box> extents(areas_.count);
    for (VisLeaf& leaf : leaves_) describe(leaf, extents);
    if (!areas_.doorways.empty() && cells_.open_parts) add_both_sides_of_fragments(extents);
    find_idle_doors(extents);
    return std::move(areas_);
  }

 private:
  struct Place {
    Slot node = kNoParent;
    bool in_front = false;
  };

  Slot& slot_at(Place place) {
    if (place.node == kNoParent) return root_;
    SplitNode& node = cells_.nodes[static_cast<std::size_t>(place.node)];
    return place.in_front ? node.front : node.back;
  }

  /// Calls `reach(place, cell, whether the shape only lies against the cell)`.
  template <class Reach>
  void for_each_cell(const Corners& shape, Vec3 normal, Reach reach) {
    struct Waiting {
      Place place;
      Corners corners;
      bool is_flush;
    };
    std::vector<Waiting> waiting{{{}, shape, false}};
    while (!waiting.empty()) {
      Waiting next = std::move(waiting.back());
      waiting.pop_back();
      if (next.corners.empty()) continue;
      const Slot slot = slot_at(next.place);
      if (is_leaf(slot)) {
        if (const std::uint32_t cell = cells_.cell_of_leaf[leaf_of(slot)]; cell != kNone)
          reach(next.place, cell, next.is_flush);
        continue;
      }
      const Plane& plane = cells_.nodes[static_cast<std::size_t>(slot)].plane;
      const auto is_on_plane = [&](Vec3 corner) { return std::abs(plane.distance(corner)) <= margin_ / 2; };
      const bool is_flush =
          std::abs(dot(normal, plane.normal)) > 0.99 && std::ranges::all_of(next.corners, is_on_plane);
      BothSides<Corners> halves =
          is_flush ? BothSides<Corners>{next.corners, next.corners} : cut_corners(std::move(next.corners), plane, 0);
      waiting.push_back({{slot, false}, std::move(halves.back), next.is_flush || is_flush});
      waiting.push_back({{slot, true}, std::move(halves.front), next.is_flush || is_flush});
    }
  }

  void cut_cells_along(const DoorPiece& piece) {
    for_each_cell(piece.corners, piece.plane.normal, [&](Place place, std::uint32_t cell, bool is_flush) {
      if (is_flush) return;
      const Slot old_leaf = slot_at(place);
      const auto node = static_cast<Slot>(cells_.nodes.size());
      cells_.nodes.push_back(
          {piece.plane, old_leaf, slot_of_leaf(static_cast<std::uint32_t>(cells_.cell_of_leaf.size()))});
      slot_at(place) = node;
      const std::uint32_t leaf = leaf_of_cell_[cell];
      if (is_leaf(roots_[leaf])) roots_[leaf] = node;
      cells_.cell_of_leaf.push_back(static_cast<std::uint32_t>(leaf_of_cell_.size()));
      leaf_of_cell_.push_back(leaf);
    });
  }

  void remake_portals() {
    cells_.graph = portals_of_tree(cells_.nodes, cells_.cell_of_leaf, cells_.bounds, tree_.info.dimensions);
    if (cells_.open_parts) cells_.graph = cells_.open_parts(cells_.graph, leaf_of_cell_);
  }

  /// If the pieces cover all of the portal, adds the doorways that they make of it.
  bool is_covered(const PortalGraph::Portal& portal, std::span<const std::uint32_t> pieces) {
    const std::span<const Vec3> whole = cells_.graph.corners_of(portal);
    std::vector<Corners> open{{whole.begin(), whole.end()}};
    const std::size_t covered_before = covered_.size();
    for (const std::uint32_t index : pieces) {
      const DoorPiece& piece = doors_.pieces[index];
      std::vector<Corners> still_open;
      for (const Corners& part : open) {
        const std::size_t open_before = still_open.size();
        Corners inside = part;
        for (const Plane& side : piece.sides) {
          BothSides<Corners> halves = cut_corners(std::move(inside), side, margin_ / 16);
          inside = std::move(halves.front);
          if (!halves.back.empty()) still_open.push_back(std::move(halves.back));
        }
        if (inside.empty()) {
          still_open.resize(open_before);
          still_open.push_back(part);
        } else {
          covered_.push_back({{piece.plane, portal.back, portal.front, piece.door}, std::move(inside)});
        }
      }
      open = std::move(still_open);
    }
    if (!open.empty()) covered_.resize(covered_before);
    return open.empty();
  }

  void join_cells() {
    std::vector<std::vector<std::uint32_t>> pieces_at(leaf_of_cell_.size());
    for (std::uint32_t i = 0; i < doors_.pieces.size(); ++i) {
      const auto list = [&](Place /*place*/, std::uint32_t cell, bool /*is_flush*/) { pieces_at[cell].push_back(i); };
      for_each_cell(doors_.pieces[i].corners, doors_.pieces[i].plane.normal, list);
    }
    CellGroups groups(leaf_of_cell_.size());
    std::vector<PortalGraph::Portal> hairlines;
    std::vector<std::uint32_t> pieces;
    for (const PortalGraph::Portal& portal : cells_.graph.portals) {
      pieces.clear();
      std::ranges::set_union(pieces_at[portal.back], pieces_at[portal.front], std::back_inserter(pieces));
      const bool is_wide = is_wider_than(cells_.graph.corners_of(portal), 4 * margin_);
      if (is_wide) groups.mark_roomy(portal);
      if (!pieces.empty() && is_covered(portal, pieces)) continue;
      is_wide ? groups.join(portal) : hairlines.push_back(portal);
    }
    // Rounding opens a hairline where two rooms touch along an edge. So one only gives a home to a needle of a cell.
    for (const PortalGraph::Portal& portal : hairlines) {
      if (!groups.is_roomy(portal.back) || !groups.is_roomy(portal.front)) groups.join(portal);
    }
    for (std::uint32_t cell = 0; cell < leaf_of_cell_.size(); ++cell) {
      area_of_cell_.push_back(groups.head_of(cell) == cell ? areas_.count++ : area_of_cell_[groups.head_of(cell)]);
    }
  }

  void list_doorways() {
    for (const Covered& part : covered_) {
      DoorwayRecord doorway = part.doorway;
      doorway.from = area_of_cell_[doorway.from];
      doorway.to = area_of_cell_[doorway.to];
      if (doorway.from == doorway.to) continue;
      doorway.first_corner = static_cast<std::uint32_t>(areas_.corners.size());
      doorway.corner_count = static_cast<std::uint32_t>(part.corners.size());
      areas_.corners.insert(areas_.corners.end(), part.corners.begin(), part.corners.end());
      areas_.doorways.push_back(doorway);
      std::swap(doorway.from, doorway.to);
      areas_.doorways.push_back(doorway);
    }
    std::ranges::stable_sort(areas_.doorways, {}, &DoorwayRecord::from);
  }

  /// Copies the nodes that cut a leaf, unless it is all one area. Lists the areas in `found`.
  Slot copy_cuts(Slot root, std::vector<std::uint32_t>& found) {
    const std::size_t first = areas_.nodes.size();
    const auto copy = [&](Slot slot) {
      if (is_leaf(slot)) return slot_of_leaf(found.emplace_back(area_of_cell_[cells_.cell_of_leaf[leaf_of(slot)]]));
      const SplitNode& node = cells_.nodes[static_cast<std::size_t>(slot)];
      areas_.nodes.push_back({node.plane, node.front, node.back});
      return static_cast<Slot>(areas_.nodes.size() - 1);
    };
    const Slot copied = copy(root);
    for (std::size_t i = first; i < areas_.nodes.size(); ++i) {
      const AreaNode node = areas_.nodes[i];
      const AreaNode linked{node.plane, copy(node.front), copy(node.back)};
      areas_.nodes[i] = linked;
    }
    sort_distinct(found);
    if (found.size() > 1) return copied;
    areas_.nodes.resize(first);
    return slot_of_leaf(found[0]);
  }

  [[nodiscard]] std::uint32_t cell_at(Vec3 point) const {
    Slot slot = root_;
    while (!is_leaf(slot)) {
      const SplitNode& node = cells_.nodes[static_cast<std::size_t>(slot)];
      slot = node.plane.distance(point) >= 0 ? node.front : node.back;
    }
    return cells_.cell_of_leaf[leaf_of(slot)];
  }

  /// A leaf thinner than the margin may be shut inside a door, yet hold the fragment that shows. So it also belongs to
  /// the areas just in front of that fragment.
  void add_areas_facing(const Fragment& fragment, std::uint32_t leaf, std::vector<std::uint32_t>& found,
                        std::vector<Box>& extents) {
    const Vec3 normal = tree_.plane(fragment.plane).normal;
    Corners lifted;
    for (const Vec3f vertex : tree_.vertices_of(fragment))
      lifted.push_back(vertex.as<double>() + normal * (2 * margin_));
    const Vec3 center = std::accumulate(lifted.begin(), lifted.end(), Vec3{}) * (1.0 / fragment.vertex_count);
    const std::uint32_t cell = cell_at(center);
    if (cell != kNone) extents[area_of_cell_[cell]].add(center);
    if (cell != kNone && leaf_of_cell_[cell] == leaf) return;
    for_each_cell(lifted, normal, [&](Place /*place*/, std::uint32_t faced, bool /*is_flush*/) {
      found.push_back(area_of_cell_[faced]);
    });
  }

  void add_both_sides_of_fragments(std::vector<Box>& extents) const {
    for (const Fragment& fragment : tree_.fragments) {
      Vec3 center;
      for (const Vec3f vertex : tree_.vertices_of(fragment))
        center = center + vertex.as<double>() * (1.0 / fragment.vertex_count);
      const Vec3 lift = tree_.plane(fragment.plane).normal * (2 * margin_);
      for (const Vec3 point : {center + lift, center - lift}) extents[area_of_cell_[cell_at(point)]].add(point);
    }
  }

  void describe(VisLeaf& leaf, std::vector<Box>& extents) {
    std::vector<std::uint32_t> found;
    leaf.areas_root = copy_cuts(roots_[leaf.leaf], found);
    if (!areas_.doorways.empty() && !cells_.open_parts) {
      const Leaf& own = tree_.leaves[leaf.leaf];
      for (const Fragment& fragment : tree_.fragments.subspan(own.first_fragment, own.fragment_count())) {
        add_areas_facing(fragment, leaf.leaf, found, extents);
      }
      sort_distinct(found);
    }
    leaf.first_area = static_cast<std::uint32_t>(areas_.leaf_areas.size());
    leaf.area_count = static_cast<std::uint32_t>(found.size());
    areas_.leaf_areas.insert(areas_.leaf_areas.end(), found.begin(), found.end());
  }

  /// The inside of a thick door is an area too, which does not count as one of its sides.
  void find_idle_doors(const std::vector<Box>& extents) {
    std::vector<Box> boxes(doors_.records.size());
    const Vec3 slack = Vec3{1, 1, 1} * (4 * margin_);
    for (const DoorPiece& piece : doors_.pieces) {
      for (const Vec3 corner : piece.corners) boxes[piece.door].add(Box{corner - slack, corner + slack});
    }
    std::vector<std::vector<std::uint32_t>> sides(boxes.size());
    for (const DoorwayRecord& doorway : areas_.doorways) {
      Box both = boxes[doorway.door];
      both.add(extents[doorway.to]);
      if (both != boxes[doorway.door]) sides[doorway.door].push_back(doorway.to);
    }
    for (std::uint32_t door = 0; door < sides.size(); ++door) {
      sort_distinct(sides[door]);
      if (sides[door].size() < 2) areas_.idle_doors.push_back(door);
    }
  }

  struct Covered {
    DoorwayRecord doorway;  // From cell to cell.
    Corners corners;
  };

  const TreeView& tree_;
  LeafCells cells_;
  const DoorShapes& doors_;
  std::span<VisLeaf> leaves_;
  double margin_;
  Slot root_ = cells_.nodes.empty() ? slot_of_leaf(0) : 0;
  std::vector<Slot> roots_;  // For each leaf of the tree, itself or the first node that cuts it.
  std::vector<std::uint32_t> leaf_of_cell_;
  std::vector<std::uint32_t> area_of_cell_;
  std::vector<Covered> covered_;
  Areas areas_;
};

}  // namespace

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

Areas find_areas(const TreeView& tree, LeafCells cells, const DoorShapes& doors, std::span<VisLeaf> leaves) {
  return AreaFinder(tree, std::move(cells), doors, leaves).find();
}

}  // namespace partita
