// Leaf 0 is all plain solid. Where a compiler gave solid a leaf of its own, it is a fence, and can be seen through.
#include "pipelines/quake/rebuilt_portals.h"

#include <fmt/format.h>

#include <numeric>

#include "base/groups.h"
#include "base/naming_the_file.h"
#include "base/paths.h"
#include "formats/quake/level_parts.h"
#include "formats/text/scanner.h"
#include "partita/error.h"
#include "pipelines/quake/entities.h"

namespace partita::quake {
namespace {

Box space_round(const Bsp& bsp) {
  Box box;
  for (const BspBounds& bounds : {bsp.models[0].bounds, bsp.nodes[bsp.models[0].roots[0]].bounds}) {
    for (const Vec3f corner : {bounds.min, bounds.max}) {
      if (is_finite(corner)) box.add(corner.as<double>());
    }
  }
  for (const Vec3f vertex : bsp.vertices) box.add(vertex.as<double>());
  return box.grown(64);
}

/// Gives each piece of leaf 0 that lies behind `face` a new leaf, and a new cell.
void open_solid_behind(const Bsp& bsp, const BspFace& face, Slot slot, std::vector<SplitNode>& nodes,
                       std::vector<std::uint32_t>& cell_of_leaf) {
  constexpr double kOnPlane = 0.05;
  const Vec3 outwards = bsp.planes[face.plane].normal.as<double>() * (face.side == 0 ? 1.0 : -1.0);
  SplitNode& own = nodes[static_cast<std::size_t>(slot)];
  for (std::vector<Slot*> waiting{dot(outwards, own.plane.normal) > 0 ? &own.back : &own.front}; !waiting.empty();) {
    Slot& link = *waiting.back();
    waiting.pop_back();
    if (link == slot_of_leaf(0)) {
      link = slot_of_leaf(static_cast<std::uint32_t>(cell_of_leaf.size()));
      cell_of_leaf.push_back(leaf_of(link) - 1);
    }
    if (is_leaf(link)) continue;
    SplitNode& node = nodes[static_cast<std::size_t>(link)];
    bool reaches_front = false;
    bool reaches_back = false;
    for (std::uint32_t i = 0; i < face.surfedges.count; ++i) {
      const double height = node.plane.distance(corner_of(bsp, face, i));
      reaches_front |= height > kOnPlane;
      reaches_back |= height < -kOnPlane;
    }
    if (reaches_front || !reaches_back) waiting.push_back(&node.front);
    if (reaches_back || !reaches_front) waiting.push_back(&node.back);
  }
}

/// Detail with a `{` texture may be leaf 0, yet the compiler's own portals let sight through it.
void open_fences(const Bsp& bsp, const WorldTree& tree, std::vector<SplitNode>& nodes,
                 std::vector<std::uint32_t>& cell_of_leaf) {
  if (bsp.textures.empty()) return;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (std::uint32_t i = 0; i < tree.faces[node].count; ++i) {
      const BspFace& face = bsp.faces[tree.faces[node].first + i];
      const std::optional<Miptex>& texture = bsp.textures[bsp.texinfos[face.texinfo].texture];
      if (!texture || !texture->name().starts_with('{')) continue;
      open_solid_behind(bsp, face, static_cast<Slot>(node), nodes, cell_of_leaf);
    }
  }
}

/// Flags the leaves from which a way leads outside, other than through leaf 0. Entry i is for leaf i + 1.
std::vector<bool> leaves_open_to(const std::vector<bool>& border, const PortalGraph& graph, std::uint32_t leaf_count) {
  Groups groups(leaf_count + 1);
  const std::uint32_t outside = leaf_count;
  for (std::uint32_t cell = 0; cell < std::min(leaf_count, graph.cell_count); ++cell) {
    if (border[cell]) groups.join(cell, outside);
  }
  for (const PortalGraph::Portal& portal : graph.portals) {
    if (std::max(portal.back, portal.front) < leaf_count) groups.join(portal.back, portal.front);
  }
  std::vector<bool> is_open(leaf_count);
  for (std::uint32_t cell = 0; cell < leaf_count; ++cell)
    is_open[cell] = groups.head_of(cell) == groups.head_of(outside);
  return is_open;
}

/// Once a compiler has filled the outside, a sliver of open space that it left there is no leak.
bool is_outside_open(const WorldTree& tree, const Box& space) {
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = (corner >> axis) % 2 == 0 ? space.min[axis] : space.max[axis];
    if (tree.leaf_at(point) == 0) return false;
  }
  return true;
}

void refuse_leak(const std::filesystem::path& path, const Bsp& bsp, const WorldTree& tree,
                 const std::vector<bool>& is_open) {
  for (const Entity& entity : parse_entities(path, bsp.entities)) {
    const Vec3 origin = vector_of(entity, "origin");
    if (origin == Vec3{} && !class_starts_with(entity, "info_player_")) continue;
    if (brush_model_of(bsp, entity) != 0 || number_of(entity, "_nofill").value_or(0) != 0) continue;
    const std::uint32_t leaf = tree.leaf_at(origin);
    if (leaf == 0 || !is_open[leaf - 1]) continue;
    const std::filesystem::path trail = std::filesystem::path(path).replace_extension(".pts");
    std::error_code error;
    throw Error(
        path, "",
        fmt::format("the level leaks: {} at ({:g} {:g} {:g}) can reach the outside. {}, seal it and run qbsp again",
                    in_quotes(entity.value_of("classname")), origin.x, origin.y, origin.z,
                    exists(trail, error) ? fmt::format("Load {} in the editor to find the hole", to_utf8(trail))
                                         : "Find the hole with qbsp"));
  }
}

}  // namespace

PortalFile rebuild_portals(const std::filesystem::path& path, const Bsp& bsp, const WorldTree& tree,
                           bool see_through_liquids) {
  const std::uint32_t leaf_count = bsp.models[0].leaf_count;
  const auto contents_of_cell = [&](std::uint32_t cell) -> std::int32_t {
    return cell < leaf_count ? bsp.leaves[cell + 1].contents : kSolid;
  };
  std::vector<std::uint32_t> cell_of_leaf(leaf_count + 1, kNone);
  for (std::uint32_t cell = 0; cell < leaf_count; ++cell) {
    if (contents_of_cell(cell) != kSky) cell_of_leaf[cell + 1] = cell;
  }
  std::vector<SplitNode> nodes = tree.nodes;
  open_fences(bsp, tree, nodes, cell_of_leaf);

  const Box space = space_round(bsp);
  std::vector<bool> border;
  PortalGraph graph = naming_the_file(path, [&] { return portals_of_tree(nodes, cell_of_leaf, space, 3, &border); });
  if (is_outside_open(tree, space)) refuse_leak(path, bsp, tree, leaves_open_to(border, graph, leaf_count));

  PortalFile file;
  file.cluster_count = static_cast<std::uint32_t>(cell_of_leaf.size() - 1);
  file.cluster_of_leaf.resize(leaf_count);
  std::iota(file.cluster_of_leaf.begin(), file.cluster_of_leaf.end(), 0U);
  file.corners = std::move(graph.corners);
  for (const PortalGraph::Portal& portal : graph.portals) {
    const std::int32_t back = contents_of_cell(portal.back);
    const std::int32_t front = contents_of_cell(portal.front);
    if (!see_through_liquids && back != front && back != kSolid && front != kSolid) continue;
    file.portals.push_back({{portal.back, portal.front}, portal.first_corner, portal.corner_count});
  }
  return file;
}

}  // namespace partita::quake
